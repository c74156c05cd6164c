"""Fit the slopes on the exact manifolds, and compare the schedules for μ."""

from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import read_rows, write_rows
from boundaudit.studies import mercer_rates

with current_job() as job:
    errors = read_rows(*(path for path in job.inputs if path.name == "errors.csv"))
    if job.settings.study == "wang2017":
        population = read_rows(*(path for path in job.inputs if path.name == "population.csv"))
        rates = mercer_rates.wang_rates(errors, population)
    else:
        rates = mercer_rates.combined_rates(errors)
    write_rows(job.outputs[0], rates.rates)
    write_rows(job.outputs[1], rates.curves)
    summaries = [mercer_rates.schedules, mercer_rates.mean_errors, mercer_rates.cost_of_ignoring]
    for path, summary in zip(job.outputs[2:], summaries, strict=True):
        write_rows(path, [] if errors.empty else summary(errors).to_dict("records"))
