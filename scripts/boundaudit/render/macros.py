r"""Every number and verdict that the paper's text quotes, as ``\val{key}``."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from boundaudit.render.latex import Raw, escape, fixed, number
from boundaudit.render.names import TITLES
from boundaudit.render.results import Results, where

Values = Iterator[tuple[str, object]]


def _percent(share: float) -> Raw:
    return Raw(rf"{100 * share:.1f}\%")


def _span(key: str, values: pd.Series, decimals: int) -> Values:
    yield f"{key}/least", fixed(values.min(), decimals)
    yield f"{key}/greatest", fixed(values.max(), decimals)


def _verdicts(results: Results) -> Values:
    """Keys are claim/form/part/column. Those of the first designed cell go on with ``case/``."""
    ours = results["verdicts"][results["verdicts"]["claim"].isin(TITLES)]
    cells = pd.concat([results[f"{study}/cells"] for study in ("wang2017", "yan2009", "combined")])
    designed = where(cells, designed=True)
    for row in ours.to_dict("records"):
        labels = {name: row[name] for name in ("claim", "form", "part")}
        key = "/".join(filter(None, labels.values()))
        yield f"{key}/verdict", row["verdict"]
        for column in ("plain_least", "plain_median", "plain_greatest"):
            yield f"{key}/{column}", number(row[column], 2)
        for index, case in enumerate(where(designed, **labels).to_dict("records"), 1):
            shown = {name: case[name] for name in ("status", "trials")}
            shown |= {name: number(case[name], 4) for name in ("measured", "stated", "threshold")}
            for name, value in json.loads(case["cell"]).items():
                exact = name == "delta"  # which may lie within 1e-9 of 1
                shown[name] = value if isinstance(value, str) else number(value, 10 if exact else 5)
            yield from ((f"{key}/case{index}/{name}", value) for name, value in shown.items())

    papers = ours[ours["claim"].str.startswith(("wang2017", "yan2009"))]
    printed, repaired = where(papers, form="printed"), where(papers, form="repaired")
    refuted = where(printed, verdict="refuted")
    counted = {
        "claims": printed,
        "refuted": refuted,
        "refuted exactly": where(refuted, evidence="exact"),
        "refuted on the plain grid": where(printed, plain_grid="refuted"),
        "repairs refuted": where(repaired, verdict="refuted"),
    }
    yield from ((f"count/{name}", rows["claim"].nunique()) for name, rows in counted.items())
    yield "count/repairs", len(repaired)
    yield "count/repairs consistent", len(where(repaired, verdict="consistent"))


def _yan2009(results: Results) -> Values:
    rates = results["rates"]
    for name, claim in {"supremum": "yan2009.theorem2_2", "excess": "yan2009.theorem2_4b"}.items():
        for against in ("N", "N/tau", "n"):
            yield from _span(
                f"{name}/{against}", where(rates, claim=claim, against=against)["slope"], 3
            )
    deepest = results["yan2009/sharpness"].groupby(["process", "dependence"]).tail(1)
    best = deepest.loc[deepest["lemma_share"].idxmax()]
    yield "tails/best process", best["process"].replace("_", " ")
    yield "tails/least", number(deepest["tail"].min(), 1)
    yield from _span("tails/lemma", deepest["lemma_share"], 2)


def _wang2017(results: Results) -> Values:
    rates = results["rates"]
    rates = rates[~rates["setting"].str.startswith("two-node")]
    for name in ("theorem1", "theorem3"):
        rows = where(rates, claim=f"wang2017.{name}")
        yield f"{name}/settings", len(rows)
        yield f"{name}/worst", fixed((rows["slope"] - rows["exponent"]).abs().max())
    yield from _span("theorem3/sample", where(rates, claim="wang2017.theorem3.sample")["slope"], 2)

    means = where(results["wang2017/means"], operator="identity", schedule="paper", prefactor=1)
    last = where(means, size=means["size"].max())
    yield from _span("theorem3/sample over total", last["sample"] / last["total"], 2)
    errors = where(results["wang2017/schedules"], operator="identity", size=means["size"].max())
    errors = errors.pivot_table("mean", ["manifold", "smoothness"], ["schedule", "tuned"])
    for schedule, tuned in [("paper", False), ("paper", True), ("capacity", True)]:
        ratios = errors[schedule, tuned] / errors["best", True]
        yield from _span(f"schedule/{schedule}{' tuned' * tuned}", ratios, 2)


def _combined(results: Results) -> Values:
    rates, ratios = results["rates"], results["combined/ignoring"]
    for name, claim in {"plain": "combined.theorem3", "tuned": "combined.theorem3.tuned"}.items():
        rows = where(rates, claim=claim)
        yield from _span(f"combined/{name}", rows["slope"], 3)
        yield f"combined/{name}/slower", len(where(rows, verdict="slower"))
    yield "combined/settings", len(rows)
    ratios = where(ratios, size=ratios["size"].max(), dependence=ratios["dependence"].max())
    yield "cost/dependence", ratios["dependence"].max()
    yield from _span("cost/tuned", where(ratios, tuned=True)["mean"], 2)
    yield from _span("cost/untuned", where(ratios, tuned=False)["mean"], 2)


def _others(results: Results) -> Values:
    rates, digits, calibration = results["rates"], results["digits"], results["calibration"]
    two_node = rates[rates["setting"].str.startswith("two-node")].iloc[0]
    yield "two-node/slope", fixed(-two_node["slope"])
    fewest = where(digits, labelled=digits["labelled"].min())
    yield "digits/labelled", digits["labelled"].min()
    yield from ((f"digits/{row.method}", _percent(row.mean)) for row in fewest.itertuples())
    yield "calibration/seeds", number(calibration["seeds"].max(), 7)
    yield "calibration/met", len(where(calibration, outcome="met"))
    yield "calibration/targets", (calibration["outcome"] != "no target").sum()
    yield "calibration/noisy", _percent(where(calibration, outcome="no target")["rate"].max())
    repaired = where(results["borders"], form="repaired")["status"]
    yield "borders/cells", number((repaired != "out-of-scope").sum(), 7)
    yield "borders/refuted", (repaired == "refuted").sum()


def macros(results: Results, config: Mapping[str, Any], figures: Mapping[str, str]) -> str:
    """`figures` gives the rule of each figure that this configuration has."""
    values = {"alpha": number(config["alpha"]), "seed": config["seed"]}
    values |= {f"rule/{name}": rule for name, rule in figures.items()}
    sections = [_verdicts, _yan2009, _others]
    sections += [_wang2017] * ("theorem1" in figures) + [_combined] * ("combined" in figures)
    for section in sections:
        values |= section(results)
    return "".join(rf"\defval{{{key}}}{{{escape(value)}}}" "\n" for key, value in values.items())
