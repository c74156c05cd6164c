"""Measure the L² error of each fit on one point cloud."""

import numpy as np

from boundaudit.pipeline.arrays import key
from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import write_rows

with current_job() as job:
    samples, fits = map(np.load, job.inputs)
    rows = []
    for name, predictions in fits.items():
        method, labelled, unlabelled, replicate = name.split("/")
        points = samples[key("unlabelled" if method == "literal" else "test", replicate)]
        errors = np.sqrt(((predictions - points[: predictions.shape[1], -2]) ** 2).mean(axis=1))
        mus = job.settings.mu if method in ("grid", "literal") else [np.nan]
        cell = {"manifold": job.settings.cloud, "method": method, "labelled": labelled}
        cell |= {"unlabelled": unlabelled, "replicate": replicate}
        rows += [cell | {"mu": mu, "error": error} for mu, error in zip(mus, errors, strict=True)]
    write_rows(job.outputs[0], rows)
