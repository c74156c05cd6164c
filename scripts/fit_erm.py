"""Minimise the empirical risk of each sample of one ERM problem."""

import numpy as np

from boundaudit.papers.yan2009.problems import problem
from boundaudit.pipeline.arrays import write_arrays
from boundaudit.pipeline.job import current_job

with current_job() as job:
    loss = problem(job.settings.loss, int(job.settings.dimension))
    samples = np.load(job.inputs[0]).items()
    fits = ((cell, loss.minimise(counts / counts[0].sum())[0]) for cell, counts in samples)
    write_arrays(job.outputs[0], fits)
