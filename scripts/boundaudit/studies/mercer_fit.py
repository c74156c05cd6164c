"""Fit algorithm (2) over the whole grid of one manifold."""

import itertools
from collections.abc import Iterator, Mapping
from types import SimpleNamespace

import numpy as np

from boundaudit.papers.wang2017.setting import sample_paths
from boundaudit.pipeline.arrays import key
from boundaudit.studies.mercer_grid import choices, settings_of


def fit(
    study: SimpleNamespace, samples: Mapping[str, np.ndarray]
) -> Iterator[tuple[str, np.ndarray]]:
    """The coordinates of f_{z,μ}, with a row for each of the cell's `choices`."""
    settings = settings_of(study, study.manifold)
    for dependence, replicate in itertools.product(study.dependence, range(study.replicates)):
        sample = samples[key(dependence, replicate)]
        for size, setting, r, path, mean in sample_paths(
            settings, sample, study.sizes, study.smoothness
        ):
            mus = [choice.mu for choice in choices(study, size, dependence, r)]
            name = key(setting.operator, setting.unlabelled, r, dependence, size, replicate)
            yield name, path.solve(mean, mus)
