"""Draw the small samples that the gallery figures show."""

from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import write_rows
from boundaudit.studies.gallery import manifold_points, process_paths

with current_job() as job:
    write_rows(job.outputs[0], manifold_points(job.settings.seed, job.settings.manifolds))
    write_rows(job.outputs[1], process_paths(job.settings.seed))
