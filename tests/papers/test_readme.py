"""The README's counts are those of the reference run."""

from pathlib import Path

import pandas as pd

from boundaudit.papers.audits import outline
from boundaudit.papers.overview.counts import counts
from boundaudit.papers.registry import PAPERS, about, claim_modules, gathered
from boundaudit.pipeline.rows import read_rows

ROOT = Path(__file__).parents[2]
SENTENCES = [
    "**{substance} errors of substance** break {substance claims} of the papers' {claims} claims",
    "{true} claims are true as printed",
    "{slip claims} claims fail only through slips",
    "{hypothesis claims} lacks a hypothesis",
    "refute {refuted on the plain grid} of the {refuted} false claims",
    "show {slip on the plain grid} of the {slip} slips",
    "{substance steps on the plain grid} false steps",
    "refutes {refuted in a general space} of the {refuted} in general spaces",
    "and {refuted by the search} if we add",
]


def test_the_readme_counts_what_the_reference_run_found():
    labels = []
    for paper in PAPERS:
        lists = (gathered(claim_modules(paper), name) for name in ("AUDITS", "LABELS"))
        labels += outline(paper, about(paper).AUTHOR, *lists)
    verdicts = read_rows(ROOT / "results/reference/verdicts.csv")
    found = counts(verdicts.merge(pd.DataFrame(labels), on=["claim", "form", "part"]))
    readme = " ".join((ROOT / "README.md").read_text().split())
    assert [text for text in (s.format_map(found) for s in SENTENCES) if text not in readme] == []
    # The README says these in words.
    assert found["substance bounds on the plain grid"] == found["repairs refuted"] == 0
