"""Build the paper from its sources and from the run's figures, tables and macros."""

import sys
from pathlib import Path

from boundaudit.pipeline.job import current_job
from boundaudit.render.article import BuildError, typeset

with current_job() as job:
    try:
        typeset([*Path(__file__).parents[1].glob("paper/*.tex"), *job.inputs], job.outputs[0])
    except BuildError as error:
        sys.exit(str(error))
