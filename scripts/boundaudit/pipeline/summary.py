"""What a run prints when it ends."""

import csv
from collections import Counter
from pathlib import Path

from tabulate import tabulate

COLUMNS = ["claim", "form", "part", "verdict", "evidence", "looseness"]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def summary(results: Path) -> str:
    verdicts = [[row[name] for name in COLUMNS] for row in _rows(results / "verdicts.csv")]
    for row in verdicts:
        row[-1] = f"{float(row[-1]):.3g}" if row[-1] else ""
    rates = Counter(row["verdict"] for row in _rows(results / "rates.csv"))
    return "\n".join(
        [
            tabulate(verdicts, COLUMNS, disable_numparse=True),
            "",
            "Rates: " + ", ".join(f"{count} {verdict}" for verdict, count in rates.most_common()),
            (results / "comparison.txt").read_text(encoding="utf-8").strip(),
            f"The results are in {results.resolve()}: start with verdicts.csv and figures/.",
        ]
    )
