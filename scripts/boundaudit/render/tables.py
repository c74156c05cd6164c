"""The booktabs tables. Each function gives the file of its name."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from boundaudit.render.latex import Raw, fixed, number, table
from boundaudit.render.names import STEPS, TITLES, title, words
from boundaudit.render.results import Results, where


def _rows(frame: pd.DataFrame) -> list[Any]:
    return list(frame.itertuples())


def _interval(row: Any) -> Raw:
    return Raw(f"[{fixed(row.low)}, {fixed(row.high)}]")


def _slope(row: Any) -> list[object]:
    return [fixed(row.exponent), fixed(row.slope), _interval(row), row.verdict]


SLOPE = ["Theory", "Measured", "95% interval", "Verdict"]


def verdicts(results: Results) -> str:
    header = ["Claim", "Form", "Part", "Verdict", "Evidence", "Looseness", "Plain grid alone"]
    rows = [
        [title(r.claim), r.form, r.part, r.verdict, r.evidence, r.looseness, r.plain_grid]
        for r in _rows(results["verdicts"])
    ]
    return table(header, rows, "lllllrl")


def witnesses(results: Results) -> str:
    refuted = where(results["verdicts"], verdict="refuted")
    rows = [
        [title(r.claim), r.part, json.loads(r.witness)["family"], r.measured, r.stated, r.evidence]
        for r in _rows(refuted[refuted["claim"].isin(TITLES)])
    ]
    return table(["Claim", "Part", "Family", "Measured", "At most", "Evidence"], rows, "lllrrl")


def looseness(results: Results) -> str:
    """Only the claims that hold, and bound something: an identity has no slack."""
    held = where(results["verdicts"], verdict="consistent").query("plain_greatest > 1")
    rows = [
        [
            title(r.claim),
            f"{r.form} {r.part}",
            f"{r.cells_in_scope:,}",
            *(r.plain_least, r.plain_median, r.plain_greatest),
        ]
        for r in _rows(held[~held["part"].isin(STEPS)])
    ]
    return table(["Claim", "Form", "Cells", "Least", "Median", "Greatest"], rows, "llrrrr")


def slopes_wang2017(results: Results) -> str:
    rates = results["rates"]
    rows = [
        [title(claim), r.setting, *_slope(r)]
        for claim in ("wang2017.theorem1", "wang2017.theorem3")
        for r in _rows(where(rates, claim=claim))
    ]
    return table(["Claim", "Setting", *SLOPE], rows, "llrrcl")


def slopes_yan2009(results: Results) -> str:
    """Against N, the range over the dependences; against N/τ and n, the slope at the largest N."""
    rates = where(results["rates"], source="yan2009")
    rates = rates.assign(problem=rates["setting"].str.split(", ").str[:2].str.join(", "))
    names = {"yan2009.theorem2_2": "uniform deviation", "yan2009.theorem2_4b": "excess risk"}
    rows = []
    for (claim, problem), group in rates.groupby(["claim", "problem"]):
        slopes = where(group, against="N")["slope"]
        span = Raw(f"{fixed(slopes.min())} to {fixed(slopes.max())}")
        others = [fixed(where(group, against=x)["slope"].min()) for x in ("N/tau", "n")]
        rows.append([names[claim], problem, fixed(group["exponent"].min(), 1), span, *others])
    against = [Raw(f"Against ${x}$") for x in ("N", r"N/\tau", "n")]
    return table(["Statistic", "Loss", "Theory", *against], rows, "llrcrr")


def slopes_combined(results: Results) -> str:
    plain, tuned = (
        _rows(where(results["rates"], claim=f"combined.theorem3{suffix}"))
        for suffix in ("", ".tuned")
    )
    rows = [
        [r.setting, fixed(r.exponent), fixed(r.slope), r.verdict, fixed(t.slope), t.verdict]
        for r, t in zip(plain, tuned, strict=True)
    ]
    return table(
        ["Setting", "Theory", "Prefactor 1", "Verdict", "Tuned", "Verdict"], rows, "lrrlrl"
    )


def slopes_claims(results: Results) -> str:
    """The rates in the user's files."""
    rates = results["rates"]
    theirs = rates[~rates["source"].isin(["wang2017", "yan2009", "combined"])]
    return table(["Claim", *SLOPE], [[r.claim, *_slope(r)] for r in _rows(theirs)], "lrrcl")


def schedules(results: Results) -> str:
    """The mean total error at the largest size, for T ∝ I, with each tuned prefactor."""
    means = where(results["wang2017/schedules"], operator="identity")
    rows = []
    last = where(means, size=means["size"].max())
    for (manifold, r), group in last.groupby(["manifold", "smoothness"]):
        row: list[object] = [manifold, r]
        for schedule in ("paper", "capacity"):
            plain, tuned = (where(group, schedule=schedule, tuned=t).iloc[0] for t in (False, True))
            row += [fixed(plain["mean"]), Raw(f"{fixed(tuned['mean'])} ({tuned['prefactor']:g})")]
        rows.append([*row, fixed(where(group, schedule="best")["mean"].min())])
    header = ["Manifold", Raw("$r$"), "Paper's", "tuned", "Capacity-aware", "tuned", "Best of grid"]
    return table(header, rows, "lrrlrlr")


def sharpness(results: Results) -> str:
    """For each process and dependence, the deepest tail at the largest size."""
    deepest = results["yan2009/sharpness"].groupby(["process", "dependence"]).tail(1)
    shares = ["lemma_share", "chernoff_share", "iid_share"]
    rows = [
        [words(r.process), r.dependence, f"{r.size:,}", fixed(r.inflation, 2), number(r.tail, 2)]
        + [fixed(getattr(r, share), 2) for share in shares]
        for r in _rows(deepest)
    ]
    header = ["Process", Raw("$m$"), Raw("$N$"), "Inflation", "Exact tail"]
    return table([*header, "Lemma 1.1", "Chernoff–KL", "i.i.d."], rows, "lrrrrrrr")


def _target(least: float, most: float) -> Raw:
    if least == most:
        return number(least)
    if pd.notna(least):
        return Raw(rf"$\geq$ {number(least)}")
    return Raw(rf"$\leq$ {number(most)}" if pd.notna(most) else "--")


def calibration(results: Results) -> str:
    rows = [
        [
            r.experiment,
            r.event,
            f"{r.count}/{r.seeds}",
            _target(r.target_least, r.target_most),
            r.outcome,
        ]
        for r in _rows(results["calibration"])
    ]
    return table(["Known truth", "Event", "Seeds", "Target", "Outcome"], rows, "llrrl")


def _flat(config: Mapping[str, Any], prefix: str = "") -> Iterator[list[str]]:
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{key}.")
        elif value != []:
            values = value if isinstance(value, list) else [value]
            texts = [f"{item:g}" if isinstance(item, float) else str(item) for item in values]
            yield [prefix + key, ", ".join(texts)]


def settings(config: Mapping[str, Any]) -> str:
    return table(["Key", "Values"], _flat(config), r"lp{0.62\linewidth}")
