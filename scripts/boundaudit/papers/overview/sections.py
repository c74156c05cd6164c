"""The report's section on a paper, on a file of the user's claims, and on a data set."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from boundaudit.papers.formats import listed, spelled
from boundaudit.papers.overview.content import Badge, Certificate, Entry, Figure, Section, Table
from boundaudit.papers.overview.rates import rate_tables
from boundaudit.papers.overview.repairs import followed_up
from boundaudit.papers.overview.theorems import badges, checks, lesser_results, theorem
from boundaudit.papers.overview.words import Result, caption, words_of
from boundaudit.papers.registry import PAPERS
from boundaudit.pipeline.accounts import Account, read_accounts
from boundaudit.pipeline.files import Inputs
from boundaudit.pipeline.frames import labelled, where
from boundaudit.pipeline.rows import read_rows
from boundaudit.pipeline.summary import short_table, shown
from boundaudit.reporting.grid_tables import row_name

DATASET_TABLES = {
    "hypotheses": "Which hypotheses the data meet",
    "looseness": "The factor by which each bound exceeds the error",
    "risks": "Each estimator's risk at its best penalties",
}
DATASET_INTRODUCTION = (
    "The estimators and bounds of Wang, Peng and Li (2017) and of Yan and Cao (2009), on samples "
    "drawn from these rows. A risk is the error on these rows, and not on new ones. Wang's "
    "bounds are judged with a ridge term and with the constants of the paper's proofs, and their "
    "value is the error over the bound. A fault as printed may be a slip of the machine "
    "transcription that we read."
)
MOST_NAMED = 5  # claims that the findings name for one verdict; the list below them has all


def paper_figure(paper: str, name: str) -> Figure:
    return Figure(f"figures/{name}.png", caption(paper, name))


def _rates_of(result: Result, rates: pd.DataFrame) -> pd.DataFrame:
    starts = tuple(f"{claim}." for claim in result.claims)
    return rates.loc[[f"{claim}.".startswith(starts) for claim in rates["claim"]]]


def paper_section(paper: str, inputs: Inputs, figures: dict[str, str]) -> Section:
    """`figures` gives the paper that draws each figure of the run."""
    words, verdicts, rates = words_of(paper), labelled(inputs, "verdicts"), inputs["rates"]
    results = [*words.results.values(), *lesser_results(paper, verdicts)]
    rates = rates.reindex(columns=rates.columns.union(["claim", "source"]))  # a run may have none
    entries, other_rates = [], where(rates, source=paper)
    for result in results:
        entry = followed_up(theorem(result, verdicts), result, inputs)
        own_rates = _rates_of(result, rates)
        drawn = [paper_figure(figures[name], name) for name in result.figures if name in figures]
        tables = [*entry.tables, *rate_tables("Measured rates", own_rates)]
        entries.append(replace(entry, figures=drawn, tables=tables))
        other_rates = other_rates.drop(own_rates.index, errors="ignore")
    return Section(
        title=words.title,
        findings=words.findings,
        introduction=words.symbols,
        entries=entries[: len(words.results)],
        lesser=entries[len(words.results) :],
        further=[paper_figure(paper, name) for name in figures if figures[name] == paper],
        tables=rate_tables("Other rates", other_rates),
    )


def _claim_entry(account: Account, name: str, drawn: dict[str, list[str]]) -> Entry:
    """`name` is that of the file's folders, and `drawn` gives each figure's stem and caption."""
    figures = []
    if row_name(*account.key) in drawn:
        stem, words = drawn[row_name(*account.key)]
        path = f"figures/claims/{name}/{stem}.png"
        figures.append(Figure(path, f"“{account.title}”. {words}", verbatim=True))
    certificates = [
        Certificate(title, f"judged/claims/{name}/report/{file}")
        for title, file in account.certificates.items()
    ]
    place = "Witness" if account.verdict == "refuted" else "Where"
    labelled = {"Result": account.result, place: account.where}
    found = [f"{label}: {text}." for label, text in labelled.items() if text]
    return Entry(
        title=account.title,
        formula=account.formula,
        statement=" ".join(account.remarks),
        code="\n\n".join(filter(None, [account.call, *account.definitions])),
        badges=[
            Badge(
                account.verdict, f"(solving for {account.solve_for})" if account.solve_for else ""
            )
        ],
        notes=list(filter(None, [" ".join(found), *account.notes])),
        figures=figures,
        certificates=certificates,
    )


def _claim_findings(accounts: list[Account]) -> str:
    """A sentence for each verdict, the failures first. Then come proofs and solved constants."""
    titles: dict[str, list[str]] = {}
    constants = []
    for account in sorted(accounts, key=lambda account: not account.failed):
        if account.solve_for and account.verdict == "consistent":  # but not for every constant
            constants.append(f"In “{account.title}”, {account.result}.")
        else:
            titles.setdefault(account.verdict, []).append(f"“{account.title}”")
    sentences = []
    for verdict, names in titles.items():
        subject = listed(names)
        if len(names) > MOST_NAMED + 1:  # "and 1 more" would be no shorter than the name
            subject = listed([*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} more"])
        sentences.append(f"{subject} {'is' if len(names) == 1 else 'are'} {verdict}.")
    proofs = [
        f"In “{account.title}”, step {account.false_step} is false, but no counterexample to the "
        "conclusion was found."
        for account in accounts
        if account.false_step
    ]
    count = f"This file has {spelled(len(accounts), 'claim', 'claims')}."
    return " ".join([count, *sentences, *proofs, *constants])


def claims_section(results: Path, name: str, source: str) -> Section:
    accounts = read_accounts(results / f"judged/claims/{name}/report")
    drawn = json.loads((results / f"figures/claims/{name}/captions.json").read_bytes())
    return Section(
        title=source,
        findings=_claim_findings(accounts),
        entries=[_claim_entry(account, name, drawn) for account in accounts],
        verbatim=True,
    )


def _dataset_entry(title: str, rows: pd.DataFrame) -> Entry:
    """The title is that of a paper's result, or of a part of one, such as "Yan, Theorem 2.4(1)"."""
    results = (result for paper in PAPERS for result in words_of(paper).results.values())
    result = next(result for result in results if result.title == title.partition("(")[0])
    rows = rows.assign(title="", published=True)
    return Entry(
        title=title,
        statement=result.statement,
        badges=badges(rows),
        notes=[result.repair, words_of(result.paper).symbols],
        tables=[checks(result, rows)],
    )


def _dataset_findings(entries: list[Entry]) -> str:
    sentences = [f"These data test {spelled(len(entries))} of the papers' bounds."]
    for verdict in ("refuted", "inconclusive"):
        for form in ("as printed", "as repaired"):
            titles = [entry.title for entry in entries if Badge(verdict, form) in entry.badges]
            if titles or verdict == "refuted":
                sentences.append(f"{verdict.capitalize()} {form}: {'; '.join(titles) or 'none'}.")
    return " ".join(sentences)


def dataset_section(results: Path, name: str, source: str, figures: Sequence[str]) -> Section:
    folder = results / "judged/datasets" / name
    verdicts = read_rows(folder / "verdicts.csv")
    titles = verdicts["claim"].str.removeprefix(f"{name}: ")
    entries = [_dataset_entry(title, rows) for title, rows in verdicts.groupby(titles, sort=False)]
    tables = []
    for stem, title in DATASET_TABLES.items():
        header, rows = short_table(folder / f"{stem}.csv")
        header = [column.replace("_", " ").capitalize() for column in header]
        tables.append(Table(title, header, [list(map(shown, row)) for row in rows]))
    return Section(
        title=f"Both papers on {source}",
        findings=_dataset_findings(entries),
        introduction=DATASET_INTRODUCTION,
        figures=[
            Figure(f"figures/datasets/{name}/{x}.png", caption("datasets", x)) for x in figures
        ],
        lesser=entries,
        tables=tables,
    )
