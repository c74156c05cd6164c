"""What the report says of a user's claims. Only the job that judges them can write it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from boundaudit.claims.base import Claim, Outcome
from boundaudit.claims.bound import Bound
from boundaudit.pipeline.config import slug
from boundaudit.reporting import outcomes
from boundaudit.reporting.statement import Statement


@dataclass(frozen=True, kw_only=True)
class Account:
    """A claim's statement, and its verdict in the words that `boundaudit check` prints.

    `key` is the claim's name, form and part.
    `certificates` gives the name of the file for each title.
    `solve_for` names the constant that was solved for, if there is one.
    `false_step` is the first false step of a proof whose conclusion was not refuted.
    """

    title: str
    key: tuple[str, str, str]
    formula: str
    remarks: list[str]
    definitions: list[str]
    call: str
    verdict: str
    failed: bool
    result: str
    where: str
    notes: list[str]
    certificates: dict[str, str]
    solve_for: str = ""
    false_step: int | None = None


def _false_step_alone(outcome: Outcome) -> int | None:
    record = outcome.record()
    if "conclusion" in record and record["conclusion"]["verdict"] != "refuted":
        return record["false_step"]
    return None


def _account(claim: Claim, outcome: Outcome, file: Path, certificates: dict[str, str]) -> Account:
    statement = Statement(claim, file)
    title, verdict, result, where = outcome.summary()
    return Account(
        title=title,
        key=(claim.name, claim.form, claim.part) if isinstance(claim, Bound) else (title, "", ""),
        formula=statement.formula,
        remarks=statement.remarks,
        definitions=statement.definitions,
        call=statement.call,
        verdict=verdict,
        failed=bool(outcome.failed),
        result=result,
        where=where,
        notes=outcome.notes(),
        certificates=certificates,
        solve_for=getattr(claim, "solve_for", None) or "",
        false_step=_false_step_alone(outcome),
    )


def write_accounts(folder: Path, judged: list[tuple[Claim, Outcome]], file: Path) -> None:
    """Make a folder with the accounts of the claims in `file`, and their certificates."""
    folder.mkdir()
    accounts = []
    for number, (claim, outcome) in enumerate(judged, 1):
        files = {}
        for ending, certificate in outcomes.certificates(outcome).items():
            if certificate.script:
                name = f"{number}-{slug(claim.label)}{ending}.certificate.py"
                (folder / name).write_text(certificate.script, "utf-8")
                files[claim.label + ending.replace(".", ", ").replace("-", " ")] = name
        accounts.append(asdict(_account(claim, outcome, file, files)))
    (folder / "accounts.json").write_text(json.dumps(accounts, indent=1), "utf-8")


def read_accounts(folder: Path) -> list[Account]:
    return [Account(**each) for each in json.loads((folder / "accounts.json").read_bytes())]
