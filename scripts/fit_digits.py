"""Classify the digits, with and without the graph."""

import numpy as np

from boundaudit.pipeline.arrays import write_arrays
from boundaudit.pipeline.job import current_job
from boundaudit.studies.digits import fit

with current_job() as job:
    write_arrays(job.outputs[0], fit(job.settings, np.load(job.inputs[0])))
