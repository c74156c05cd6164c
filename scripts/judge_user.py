"""Judge the claims in one of the user's files."""

import sys

from boundaudit.audit.claims import ClaimError
from boundaudit.audit.judge import judge
from boundaudit.audit.loading import load_claims
from boundaudit.audit.rates import RateVerdict
from boundaudit.pipeline.job import current_job
from boundaudit.pipeline.rows import write_rows
from boundaudit.studies.summaries import Rates
from boundaudit.studies.verdict_tables import Verdicts

with current_job() as job:
    s, path = job.settings, job.inputs[0]
    bounds, rates = Verdicts(path.name), Rates(path.name)
    try:
        for claim in load_claims(path):
            verdict = judge(claim, seed=s.seed, alpha=s.alpha)
            if isinstance(verdict, RateVerdict):
                rates.add(verdict, "", "size")
            else:
                bounds.add(verdict, "printed")
    except ClaimError as error:
        sys.exit(f"{path}: {error}")
    tables = [bounds.verdicts, bounds.cells, rates.rates, rates.curves]
    for output, rows in zip(job.outputs, tables, strict=True):
        write_rows(output, rows)
