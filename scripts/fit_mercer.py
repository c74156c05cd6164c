"""Fit algorithm (2) on one exact manifold."""

import numpy as np

from boundaudit.pipeline.arrays import write_arrays
from boundaudit.pipeline.job import current_job
from boundaudit.studies.mercer_fit import fit

with current_job() as job:
    write_arrays(job.outputs[0], fit(job.settings, np.load(job.inputs[0])))
