"""Map where the printed theorems hold and where they fail."""

from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import write_rows
from boundaudit.studies.borders import borders

with current_job() as job:
    write_rows(job.outputs[0], borders())
