"""Write the LaTeX tables, and the macros through which the paper quotes the run."""

from boundaudit.pipeline.job import current_job
from boundaudit.render import tables
from boundaudit.render.macros import macros
from boundaudit.render.results import Results

with current_job() as job:
    results, config = Results(job.inputs), job.settings.config
    for path in job.outputs:
        if path.stem == "macros":
            text = macros(results, config, job.settings.figures)
        elif path.stem == "settings":
            text = tables.settings(config)
        else:
            text = getattr(tables, path.stem)(results)
        path.write_text(text, encoding="utf-8")
