"""Average the graph estimator's errors, on the digits and on the point clouds."""

from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import read_rows, write_rows
from boundaudit.studies.summaries import mean_with_interval

with current_job() as job:
    digits, clouds = read_rows(job.inputs[0]), read_rows(*job.inputs[1:])
    means = mean_with_interval(digits, ["method", "labelled"], "error")
    write_rows(job.outputs[0], means.to_dict("records"))
    if not clouds.empty:
        clouds = mean_with_interval(
            clouds, ["manifold", "method", "labelled", "unlabelled", "mu"], "error"
        )
    write_rows(job.outputs[1], clouds.to_dict("records"))
