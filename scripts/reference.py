"""Replace results/reference with this run."""

from pathlib import Path

from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.reference import store

with current_job() as job:
    store(job.inputs, Path("results"), Path("results/reference"))
