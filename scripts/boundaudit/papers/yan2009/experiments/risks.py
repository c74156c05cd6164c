"""Draw the m-dependent samples of one problem, minimise their risks, and measure the minimisers."""

import numpy as np

from boundaudit.data.supports import atom_counts
from boundaudit.papers.yan2009.objectives import objective
from boundaudit.pipeline.files import Arrays, Inputs, Study, key
from boundaudit.seeds import stream

BATCH = 500  # replicates, whose matrices then stay in the cache


def sample(study: Study, _: Inputs) -> Arrays:
    """A sample is stored as the counts of its atoms."""
    loss, dimension = study.loss, int(study.dimension)
    atoms = len(objective(loss, dimension).y)
    for m in study.dependence:
        streams = (stream(study.seed, loss, dimension, m, run) for run in range(study.replicates))
        table = np.array([atom_counts(rng, atoms, study.sizes, m) for rng in streams], np.int32)
        yield from ((key(m, size), table[:, index]) for index, size in enumerate(study.sizes))


def _frequencies(counts: np.ndarray) -> list[np.ndarray]:
    return np.split(counts / counts[0].sum(), range(BATCH, len(counts), BATCH))


def fit(study: Study, inputs: Inputs) -> Arrays:
    loss, (samples,) = objective(study.loss, int(study.dimension)), inputs.arrays
    for cell, counts in samples.items():
        yield cell, np.vstack([loss.minimise(batch)[0] for batch in _frequencies(counts)])


def measure(study: Study, inputs: Inputs) -> Arrays:
    loss, (samples, fits) = objective(study.loss, int(study.dimension)), inputs.arrays
    for cell, counts in samples.items():
        fitted = np.split(fits[cell], range(BATCH, len(counts), BATCH))
        parts = list(map(loss.statistics, _frequencies(counts), fitted))
        for name in parts[0]:
            yield key(cell, name), np.concatenate([part[name] for part in parts])
