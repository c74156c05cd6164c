"""Draw the m-dependent samples of one ERM problem, stored as counts of its atoms."""

from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np

from boundaudit.data.supports import atom_counts, support
from boundaudit.pipeline.arrays import key, write_arrays
from boundaudit.pipeline.job import current_job
from boundaudit.seeds import stream


def counts(s: SimpleNamespace) -> Iterator[tuple[str, np.ndarray]]:
    atoms = len(support(int(s.dimension), s.loss == "hinge")[1])
    for m in s.dependence:
        streams = (stream(s.seed, s.loss, int(s.dimension), m, run) for run in range(s.replicates))
        table = np.array([atom_counts(rng, atoms, s.sizes, m) for rng in streams], np.int32)
        yield from ((key(m, size), table[:, index]) for index, size in enumerate(s.sizes))


with current_job() as job:
    write_arrays(job.outputs[0], counts(job.settings))
