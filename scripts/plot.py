"""Draw the figures of one group, each by the function of its name."""

from importlib import import_module

from boundaudit.pipeline.job import current_job
from boundaudit.render.results import Results
from boundaudit.render.style import save, styled

with current_job() as job, styled():
    group = import_module(f"boundaudit.render.figures.{job.settings.group}")
    results = Results(job.inputs)
    for name in dict.fromkeys(path.stem for path in job.outputs):
        save(getattr(group, name)(results), *(path for path in job.outputs if path.stem == name))
