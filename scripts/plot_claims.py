"""Draw a figure for each claim in one of the user's files."""

from boundaudit.pipeline.config import slug
from boundaudit.pipeline.job import current_job
from boundaudit.render.claim_figures import bound_figure, rate_figure
from boundaudit.render.results import Results, where
from boundaudit.render.style import save, styled

with current_job() as job, styled():
    results, folder = Results(job.inputs), job.outputs[0]
    folder.mkdir()
    rows = results["verdicts"].to_dict("records") + results["rates"].to_dict("records")
    for index, row in enumerate(rows, 1):
        name = row["claim"]
        if "slope" in row:
            figure = rate_figure(name, row, where(results["curves"], claim=name))
        else:
            figure = bound_figure(name, where(results["cells"], claim=name))
        save(figure, *(folder / f"{index}-{slug(name)}.{kind}" for kind in ("png", "pdf")))
