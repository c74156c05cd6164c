"""The verdicts of an audit as a table for a terminal, a notebook or a paper."""

import re
import textwrap
from collections.abc import Sequence
from html import escape

from tabulate import tabulate

from boundaudit.claims.base import Outcome
from boundaudit.reporting import latex

HEADER = ["claim", "verdict", "result", "where"]
COLUMN_SHARES = (0.22, 0.2, 0.32, 0.25)  # of the line, in LaTeX
MOST_ROWS = 8  # of one LaTeX table: so many fit a page, even with five lines each
BREAK_AFTER = re.compile(r"\\_|=(?=\S)|\d{10}(?=\d{4})")  # in a cell that is escaped already
QUOTED_CODE = re.compile(r"`([^`]+)`")  # such as the name of an argument


def _line(text: object) -> str:
    return "".join(char if char.isprintable() else " " for char in str(text))


def _row(verdict: Outcome) -> list[str]:
    return list(map(_line, verdict.summary()))


def line(verdict: Outcome) -> str:
    name, *rest = _row(verdict)
    return f"{name}: {'; '.join(filter(None, rest))}"


def _notes(verdict: Outcome) -> list[str]:
    """A note's lines after the first are laid out already."""
    return ["\n".join(map(_line, note.split("\n"))) for note in verdict.notes()]


def _lead(verdict: Outcome) -> str:
    """What stands before each of the verdict's notes."""
    return f"{_line(verdict.summary()[0])}: "


def _wrapped(note: str) -> str:
    first, *rest = note.split("\n")
    filled = textwrap.fill(first, 100, subsequent_indent="  ", break_on_hyphens=False)
    return "\n    ".join([filled, *rest])


def text(verdicts: Sequence[Outcome]) -> str:
    table = tabulate(map(_row, verdicts), HEADER, disable_numparse=True)
    notes = [_wrapped(_lead(verdict) + note) for verdict in verdicts for note in _notes(verdict)]
    return "\n".join([table, "", *notes]).rstrip()


def note_html(note: str, lead: str = "") -> str:
    """A paragraph, in which `trials` is set as code, and then the lines that are laid out.

    The `lead` opens the paragraph. It may hold a name of the user's, so its backticks stay.
    """
    first, _, rest = map(escape, note.partition("\n"))
    paragraph = "<p>" + escape(lead) + QUOTED_CODE.sub(r"<code>\1</code>", first) + "</p>"
    return f"{paragraph}<pre>{rest}</pre>" if rest else paragraph


def html(verdicts: Sequence[Outcome]) -> str:
    """The classes keep a notebook's MathJax away from dollar signs in a claim's name."""
    table = tabulate(map(_row, verdicts), HEADER, "html", disable_numparse=True)
    table = table.replace("<td>", '<td style="text-align: left">')
    table = table.replace("<th>", '<th style="text-align: left">')
    notes = "".join(
        note_html(note, _lead(verdict)) for verdict in verdicts for note in _notes(verdict)
    )
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'


def _wrapping(text: str) -> latex.Raw:
    """A cell that may hyphenate its first word, and break a name or a number if it must."""
    ragged = r"\raggedright\let\\\tabularnewline"  # \raggedright alone would take over \\
    breakable = BREAK_AFTER.sub(r"\g<0>\\penalty100\\hspace{0pt}", latex.escape(text))
    return latex.Raw(rf"{ragged}\hspace{{0pt}}{breakable}")


def tex(verdicts: Sequence[Outcome]) -> str:
    """Tables as wide as the line. A page cannot break within one, so each has a few rows."""
    columns = "".join(rf"p{{\dimexpr{share}\linewidth-2\tabcolsep}}" for share in COLUMN_SHARES)
    rows = [list(map(_wrapping, _row(verdict))) for verdict in verdicts]
    tables = (
        "\\noindent\n" + latex.table(HEADER, rows[start : start + MOST_ROWS], columns)
        for start in range(0, max(len(rows), 1), MOST_ROWS)
    )
    return "\\par\\medskip\n".join(tables)
