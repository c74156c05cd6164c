"""The records of an audit as a table for a terminal, a notebook or a paper."""

import textwrap
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from tabulate import tabulate

from boundaudit.render import latex

Record = Mapping[str, Any]
HEADER = ["claim", "verdict", "result", "where"]


def _line(text: object) -> str:
    return "".join(char if char.isprintable() else " " for char in str(text))


def _cell(cell: Mapping[str, Any] | None) -> str:
    return ", ".join(f"{key}={value}" for key, value in (cell or {}).items())


def _number(value: float | None, digits: int = 3) -> str:
    return "out of range" if value is None else f"{value:.{digits}g}"


def _sides(record: Record) -> str:
    """Both sides, with as many digits as it takes to tell them apart."""
    measured, stated = record["measured"], record["stated"]
    digits = next((n for n in range(3, 18) if _number(measured, n) != _number(stated, n)), 3)
    left, right = _number(measured, digits), _number(stated, digits)
    if record["kind"] == "tail":
        return f"P = {left}, stated {right} ({record['evidence']})"
    return f"left {left}, right {right}"


def _row(record: Record) -> list[str]:
    verdict = record["verdict"]
    if record["kind"] == "rate":
        low, high = ("?" if end is None else f"{end:.3f}" for end in record["interval"])
        result = f"slope {record['slope']:.3f} [{low}, {high}], stated {record['exponent']:g}"
        where = f"sizes {record['sizes'][0]:.10g} to {record['sizes'][-1]:.10g}"
    elif verdict in ("vacuous", "out-of-scope"):
        result = where = ""
    else:
        result, where = _sides(record), _cell(record["cell"])
        if verdict == "consistent" and record["looseness"] is not None:
            result = f"looseness {record['looseness']:.3g} ({record['looseness_of']})"
    return [_line(text) for text in (record["claim"], verdict, result, where)]


def _search_note(search: Record) -> str:
    draws = f", {search['draws']:,} draws" if search["draws"] else ""
    cost = f"{search['cells']:,} cell{'s' * (search['cells'] != 1)}{draws}"
    if search["verdict"] is None:
        return "The search found no cell that meets the hypotheses and is not vacuous."
    if search["verdict"] == "refuted":
        return f"The search found the witness ({cost})."
    tightest = f"The search found no witness ({cost}). Its tightest point: {_cell(search['cell'])}"
    if search["verdict"] == "inconclusive":
        return f"{tightest}, which is inconclusive."
    looseness = search["looseness"]
    return f"{tightest}." if looseness is None else f"{tightest}, looseness {looseness:.3g}."


def _notes(record: Record) -> list[str]:
    notes = [record["advice"]] if record["advice"] else []
    if record["verdict"] == "consistent" and (unsure := record["cells_inconclusive"]):
        notes.append(f"Inconclusive in {unsure:,} of {record['cells']:,} cells.")
    if record.get("search"):
        notes.append(_search_note(record["search"]))
    return [_line(f"{record['claim']}: {note}") for note in notes]


def text(records: Sequence[Record]) -> str:
    table = tabulate(map(_row, records), HEADER, disable_numparse=True)
    notes = [
        textwrap.fill(note, 100, subsequent_indent="  ", break_on_hyphens=False)
        for record in records
        for note in _notes(record)
    ]
    return "\n".join([table, "", *notes]).rstrip()


def curve_text(record: Record) -> str:
    """A rate's mean errors, each with the slope from the size before."""
    rows = zip(record["sizes"], record["means"], [None, *record["local_slopes"]], strict=True)
    return tabulate(rows, ["size", "mean error", "local slope"], floatfmt=(".10g", ".4g", ".3f"))


def html(records: Sequence[Record]) -> str:
    """The classes keep a notebook's MathJax away from dollar signs in a claim's name."""
    table = tabulate(map(_row, records), HEADER, "html", disable_numparse=True)
    table = table.replace("<td>", '<td style="text-align: left">')
    table = table.replace("<th>", '<th style="text-align: left">')
    notes = "".join(f"<p>{escape(note)}</p>" for record in records for note in _notes(record))
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'


def tex(records: Sequence[Record]) -> str:
    """The last two columns wrap, so that a long witness stays on the page."""
    ragged = r"\raggedright\let\\\tabularnewline "  # \raggedright alone would take over \\
    rows = [
        [*row[:2], *(latex.Raw(ragged + latex.escape(text)) for text in row[2:])]
        for row in map(_row, records)
    ]
    return latex.table(HEADER, rows, r"llp{0.3\linewidth}p{0.25\linewidth}")
