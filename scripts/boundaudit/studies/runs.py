"""Turn stored measurements into the instances that they were measured on."""

import itertools
from collections.abc import Mapping
from dataclasses import asdict
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from boundaudit.papers.statement import Instance
from boundaudit.papers.wang2017.instances import MercerSample
from boundaudit.papers.yan2009.instances import Erm
from boundaudit.papers.yan2009.windows import BitWindow
from boundaudit.pipeline.arrays import key
from boundaudit.studies.mercer_grid import settings_of

Records = dict[Instance, Mapping[str, Any]]


def mercer_records(study: SimpleNamespace, errors: pd.DataFrame) -> Records:
    """The cells of the μ grid and of the paper's own schedule."""
    if errors.empty:
        return {}
    own = (errors["schedule"] == "paper") & (errors["prefactor"] == 1)
    by = ["manifold", "operator", "unlabelled", "smoothness", "dependence", "size", "mu"]
    errors = errors[own | (errors["schedule"] == "grid")].drop_duplicates([*by, "replicate"])
    settings = {
        (manifold, setting.operator, setting.unlabelled): asdict(setting)
        for manifold in errors["manifold"].unique()
        for setting in settings_of(study, manifold)
    }
    columns = {name: errors[name].to_numpy() for name in ("sample", "total")}
    records: Records = {}
    for (*setting, r, dependence, size, mu), rows in sorted(errors.groupby(by).indices.items()):
        instance = MercerSample(
            **settings[tuple(setting)],
            smoothness=float(r),
            mu=float(mu),
            size=int(size),
            dependence=int(dependence),
            noise=study.noise,
        )
        records[instance] = {name: values[rows] for name, values in columns.items()}
    return records


def erm_records(
    study: SimpleNamespace, measured: Mapping[tuple[str, int], Mapping[str, np.ndarray]]
) -> Records:
    """Scaling the loss moves no minimiser and scales each statistic, so one fit serves all."""
    records: Records = {}
    for (problem, arrays), m, size in itertools.product(
        measured.items(), study.dependence, study.sizes
    ):
        names = ["deviation", "supremum", "gap", "excess"]
        statistics = {name: arrays[key(m, size, name)] for name in names}
        for scale in study.scales:
            scaled = {name: scale * values for name, values in statistics.items()}
            records[Erm(problem[0], problem[1], size, m, scale)] = scaled
    return records


def window_records(masses: Mapping[str, np.ndarray]) -> Records:
    records: Records = {}
    for name in masses:
        kind, size, dependence = name.split("/")
        process = BitWindow(kind, int(size), int(dependence))
        records[process] = process.laws(masses[name])
    return records
