"""Measure the share of the unlabelled digits that each fit gets wrong."""

import numpy as np

from boundaudit.pipeline.arrays import key
from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import write_rows

with current_job() as job:
    samples, fits = map(np.load, job.inputs)
    rows = []
    for name, predicted in fits.items():
        method, labelled, replicate = name.split("/")
        hidden = samples[key("order", replicate)][int(labelled) :]
        error = np.mean(predicted[hidden] != samples["classes"][hidden])
        rows.append(
            {"method": method, "labelled": labelled, "replicate": replicate, "error": error}
        )
    write_rows(job.outputs[0], rows)
