"""What an audit of a user's claims returns."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from boundaudit.audit import tidy
from boundaudit.audit.rates import RateVerdict
from boundaudit.audit.records import Record
from boundaudit.audit.verdicts import Verdict
from boundaudit.render import claim_tables


class Report(Sequence[Record]):
    """A dict for each claim, as `boundaudit check --json` prints it. It displays as a table."""

    def __init__(self, audits: Sequence[tuple[Record, Verdict | RateVerdict]]) -> None:
        self._records = [record for record, _ in audits]
        self._verdicts = [verdict for _, verdict in audits]

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: Any) -> Any:
        return self._records[index]

    def __repr__(self) -> str:
        return claim_tables.text(self)

    def _repr_html_(self) -> str:
        return claim_tables.html(self)

    @property
    def failed(self) -> bool:
        """Whether any claim is ``refuted`` or ``slower``."""
        return any(record["verdict"] in ("refuted", "slower") for record in self)

    def to_latex(self) -> str:
        """A ``tabular`` that needs the booktabs package."""
        return claim_tables.tex(self)

    def save_figures(self, folder: str | PathLike[str]) -> list[Path]:
        """Write a PNG and a PDF for each claim, named after it, and return their paths."""
        import pandas as pd  # slow to import, and needed only here

        from boundaudit.render import claim_figures, style

        Path(folder).mkdir(parents=True, exist_ok=True)
        paths: list[Path] = []
        with style.styled():
            for verdict, stem in zip(self._verdicts, self._stems(), strict=True):
                if isinstance(verdict, RateVerdict):
                    rate, curve = tidy.rate_row(verdict), pd.DataFrame(tidy.curve_rows(verdict))
                    figure = claim_figures.rate_figure(verdict.claim, rate, curve)
                else:
                    findings = pd.DataFrame(tidy.finding_rows(verdict))
                    figure = claim_figures.bound_figure(verdict.claim, findings)
                paths += [Path(folder, f"{stem}.png"), Path(folder, f"{stem}.pdf")]
                style.save(figure, *paths[-2:])
        return paths

    def _stems(self) -> list[str]:
        """File names that are safe, and distinct even where a file system ignores case."""
        stems: dict[str, str] = {}
        for verdict in self._verdicts:
            stem = base = re.sub(r"[^\w-]+", "-", verdict.claim).strip("-")[:60] or "claim"
            copy = 1
            while stem.casefold() in stems:
                copy += 1
                stem = f"{base}-{copy}"
            stems[stem.casefold()] = stem
        return list(stems.values())
