"""Draw a figure for each claim in one of the user's files."""

import json

from boundaudit.pipeline.config import slug
from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.plots import drawing
from boundaudit.pipeline.rows import read_rows
from boundaudit.reporting.captions import caption
from boundaudit.reporting.figures import claim_figures

with current_job() as job, drawing(job.settings.look) as save:
    tables = {path.stem: read_rows(path) for path in job.inputs}
    folder = job.outputs[0]
    folder.mkdir()
    drawn = {}
    for number, (name, figure) in enumerate(claim_figures(tables), 1):
        stem = f"{number}-{slug(name)}"
        if words := caption(figure):  # the report leaves out a figure that has no panel
            drawn[name] = [stem, words]
        save(figure, *(folder / f"{stem}.{suffix}" for suffix in job.settings.kinds))
    (folder / "captions.json").write_text(json.dumps(drawn), "utf-8")  # for the report
