"""A run's verdicts as short tables, for the terminal, the report and LaTeX."""

import math
from collections import Counter
from pathlib import Path

from tabulate import tabulate

from boundaudit.pipeline.rows import read_rows

COLUMNS = {
    "verdicts": [
        "claim",
        "form",
        "part",
        "verdict",
        "evidence",
        "looseness",
        "cells_inconclusive",
        "solved",
    ],
    "rates": ["claim", "setting", "against", "exponent", "slope", "low", "high", "verdict"],
}
# A column that holds nothing but these says nothing, and is left out.
DEFAULT_VALUES = ["", "printed", False]
MOST_RATES_LISTED = 20  # more would not fit on a screen, and are only counted
BEYOND = {"at least": "above", "at most": "below"}


def _solved(constant: str, side: str, critical: float) -> str:
    """The critical value itself fails. Rounding could take it to the wrong side."""
    if math.isnan(critical):
        return ""
    if side not in BEYOND:
        return f"fails for every {constant} tried"
    return f"{constant} {BEYOND[side]} {critical!r}".removesuffix(".0")


def _evidence(evidence: str, side: str) -> str:
    """A solved constant is only a bound, even if its witness is exact."""
    return f"{evidence.replace('exact', 'certified')} witness" if side in BEYOND else evidence


def short_table(path: Path) -> tuple[list[str], list[list[object]]]:
    """The header and the rows of a table. Verdicts and rates keep only their main columns."""
    table = read_rows(path)
    if "critical" in table:
        table["solved"] = list(
            map(_solved, table["solve_for"], table["critical_side"], table["critical"])
        )
        table["evidence"] = list(map(_evidence, table["evidence"], table["critical_side"]))
    if "looseness" in table and "verdict" in table:
        # A claim can fail at a tie with its threshold, or narrowly, and 1 would read as holding.
        reads_as_holding = table["looseness"].map(lambda x: float(shown(x) or "nan")) >= 1
        table["looseness"] = table["looseness"].mask(
            reads_as_holding & (table["verdict"] == "refuted")
        )
    names = [
        name
        for name in COLUMNS.get(path.stem, table.columns)
        if name in table and not table[name].dropna().isin(DEFAULT_VALUES).all()
    ]
    return names, table[names].to_numpy(object).tolist()


def shown(value: object) -> str:
    """A field of a table: a number has three digits, and a missing one is empty."""
    if not isinstance(value, float):
        return str(value)
    return "" if math.isnan(value) else f"{value:.3g}"


def _as_text(path: Path) -> str:
    header, rows = short_table(path)
    return tabulate([map(shown, row) for row in rows], header, disable_numparse=True)


def summary(results: Path) -> str:
    """The verdicts on bounds with their advice, then those on rates. Empty if there are none."""
    lines = [_as_text(results / "verdicts.csv"), ""]
    for row in read_rows(results / "verdicts.csv").to_dict("records"):
        if row.get("advice"):
            lines.append(f"{row['claim']}: {row['advice']}")
    if rates := Counter(read_rows(results / "rates.csv").get("verdict", [])):
        if rates.total() <= MOST_RATES_LISTED:
            lines += [_as_text(results / "rates.csv"), ""]
        counts = [f"{count} {verdict}" for verdict, count in rates.most_common()]
        lines.append(f"Rates: {', '.join(counts)}")
    return "\n".join(lines).lstrip()
