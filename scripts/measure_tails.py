"""Compute the exact law of the mean of each process on bits."""

import itertools

from boundaudit.papers.yan2009.windows import BitWindow, masses
from boundaudit.pipeline.arrays import key, write_arrays
from boundaudit.pipeline.job import current_job

with current_job() as job:
    s = job.settings
    cells = set(itertools.product(s.processes, s.sizes, s.dependence))
    if "moving_average" in s.processes:  # a convolution, which reaches further
        cells |= set(itertools.product(["moving_average"], s.long_sizes, s.dependence))
    write_arrays(job.outputs[0], ((key(*cell), masses(BitWindow(*cell))) for cell in sorted(cells)))
