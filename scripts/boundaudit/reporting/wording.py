"""The facts of a verdict on a bound, in words."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from boundaudit.claims.base import MAX_TRIALS
from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell, describe
from boundaudit.claims.verdicts import Critical, Profile, Search, Survey, Verdict
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.growth import FEWEST
from boundaudit.evidence.near_misses import CHANCE, COARSE, draws_to_settle
from boundaudit.evidence.numbers import apart
from boundaudit.experiments.runs import Runs
from boundaudit.sources.laws import Law
from boundaudit.sources.notation import is_compound, labelled, precision_for, shown
from boundaudit.spaces.finite_laws import REACH, Laws
from boundaudit.spaces.parameters import BuiltCell, inputs_of
from boundaudit.spaces.points import DECADES

MOST_RANGES = 8  # of the numbers in a search, which its note lists
GRAVE = 1.1  # a failure by a smaller factor is told by its two sides alone
LARGE = 1e6  # from here on, the format `g` writes a float with an exponent too
WORST_LINES = 12  # the most that are printed of the worst failure, which is not made simple
SHOWS_LIGHT_TAIL = 1000  # draws, from which an exponential tail is hardly ever taken for heavy
NOTHING_JUDGED = {
    "out-of-scope": "No cell meets `assumes`. Add cells that do.",
    "vacuous": "The bound says nothing in any cell. Add cells where it does: larger samples, say.",
}
CAUSES = {
    "rounding": "Rounding may explain the excess. To settle it, compute with NumPy, `math` or "
    "fractions.Fraction, so that it can be certified, or in a form that does not cancel.",
    "underflow": "Both sides underflow. Compare their logarithms, or compute them with mpmath.",
    "splitting": "Splitting could not decide: its estimates scatter, or the statistic has too "
    "few values to climb by. Give `exact`, or state the claim for a finite law.",
    "quantiles": "The event lies where SciPy's quantiles of this distribution do not invert its "
    "distribution function. Give `exact`, or state the claim at a larger probability.",
    "unbounded": "The values seen average more than the bound, but a rare, very low one could "
    "offset that. Give `lowest`, a number below which the statistic never lies.",
    "tail": "The draws cannot see the tail: values too rare to appear may carry most of the mean. "
    "State the claim for a finite law or a smaller sample, or bound a tail in place of the mean.",
    "sums": "The sample is so long that the rounding of its sums is as large as the distance from "
    "the bound. Centre the terms before summing, as in (x - mu).mean(-1).",
    "time": "The time ran out before this cell was judged. Allow more `--seconds`.",
    "disagreement": "The floats and the certificate's arithmetic gave different values. That is a "
    "fault of boundaudit, and not of the claim.",
}


def _plus_minus(error: float) -> str:
    return f" ± {error:.2g}" if 0 < error < math.inf else ""


def _both_numbers(claim: Bound, found: Finding) -> str:
    """The two sides. An estimate comes with its standard error."""
    measured, stated = apart(
        *(found.sides or (found.measured, found.stated)), differ=found.certified
    )
    if found.excess and found.status != "refuted":
        shown_apart = (f"{found.measured:.{digits}g}" for digits in range(4, 18))
        measured = next((x for x in shown_apart if float(x) != found.stated), measured)
        stated = f"{found.stated:.6g}"
    measured += _plus_minus(found.error)
    if getattr(claim, "at_least", False):
        stated = f"at least {stated}"
    return claim.worded(measured, stated)


def _undecided(claim: Bound, found: Finding, draws: str) -> str:
    """How far a near miss lies beyond its bound, and what its `draws` leave open."""
    numbers, count = _both_numbers(claim, found), f"{found.trials:,} {draws}"
    if found.excess and found.excess.share <= CHANCE * found.excess.error:
        errors = found.excess.share / found.excess.error
        return (
            f"The estimate lies {errors:.2g} standard errors beyond the bound ({numbers}). That "
            f"may be chance, but {count} cannot rule out an excess of {COARSE:.0%}."
        )
    return f"The estimate breaks the bound ({numbers}), but {count} were too few to be sure."


def _near_miss(claim: Bound, found: Finding) -> str:
    other = "give `exact`" if claim.kind == "tail" else "state the claim for a finite law"
    if claim.kind == "mean" and found.excess and found.excess.share > CHANCE * found.excess.error:
        other = f"give a higher `lowest`, so that no rare value can offset the draws, or {other}"
    if found.evidence == "simulated":
        other = f"raise `trials`, or {other}"
    return f"{_undecided(claim, found, 'draws')} To decide it, {other}."


def _few_replicates(claim: Bound, runs: Runs, found: Finding) -> str:
    if not runs.experiment.is_random:
        return "Nothing in the experiment is random, so state the bound as an InequalityClaim."
    if claim.kind == "tail" and found.stated == 0:
        return (
            "Runs can refute the probability 0, but never confirm it. To test that the bound "
            "fails in at most 1 run of 100, state the probability 0.01."
        )
    if found.cause == "near":
        enough = float(f"{min(draws_to_settle(found), MAX_TRIALS):.2g}")
        remedy = f"To decide it, give the experiment replicates={enough:_.0f} or more."
        return f"{_undecided(claim, found, 'replicates')} {remedy}"
    if found.cause == "tail":
        return (
            "The replicates cannot show that the tail is light: rare, large values may carry most "
            "of the mean. If it is light, more `replicates` will show that. If not, bound a tail "
            "in place of the mean."
        )
    if found.trials_needed > MAX_TRIALS:
        return "No number of replicates that can be run would show a failure here."
    needed = f"replicates={math.ceil(found.trials_needed):_}"
    return f"Too few replicates to show a failure. Give the experiment {needed} or more."


def cause(verdict: Verdict, found: Finding) -> str:
    """Why a cell is inconclusive, and what would settle it."""
    if found.cause == "disagreement":
        return f"{CAUSES[found.cause]} {found.certificate.reason}"
    runs = getattr(verdict.claim, "runs", None)
    if found.cause in ("near", "trials", "tail") and runs:
        return _few_replicates(verdict.claim, runs, found)
    if found.cause == "near":
        return _near_miss(verdict.claim, found)
    if found.cause == "tail" and 0 < found.trials < SHOWS_LIGHT_TAIL:
        return f"{CAUSES['tail']} If the tail is light, more `trials` will show that."
    if found.cause != "trials":
        return CAUSES.get(found.cause, "")
    other = "give `exact`, or add cells with a larger stated probability"
    other = other if verdict.claim.kind == "tail" else "state it for a finite law"
    if not getattr(verdict.claim, "sample", None):
        other = f"state it with `sample` and `statistic`, or {other}"
    if (needed := found.trials_needed) <= MAX_TRIALS:
        more = f"Set trials={math.ceil(needed):_} or more"
        return f"Too few draws to show a failure. {more}, or {other}."
    count = f" ({needed:.2g} trials)" if math.isfinite(needed) else ""
    return f"No number of draws that can be made{count} would show a failure: {other}."


def _uncertified(found: Finding) -> str:
    if found.status != "refuted" or found.grade != "computed":
        return ""
    reason = getattr(found.certificate, "reason", "It is not certified.")
    return f"The refutation rests on the claim's own arithmetic. {reason}"


def _solved_advice(verdict: Verdict, critical: Critical) -> str:
    """What is open on the true side of a solved constant."""
    key, words = verdict.claim.solve_for, ""
    if critical.side and verdict.verdict != "consistent":
        words = f"With {key} = {_value(critical.checked)}: {advice(verdict.alone)}"
    elif not critical.side and critical.cut:
        words = f"The range of {key} goes on beyond the values tried. Give it finite ends."
    return " ".join(filter(None, [words, _uncertified(verdict.decisive)]))


def _open_trend(verdict: Verdict, limits: dict[str, float]) -> str:
    remedies = ["a range that reaches further"]
    if not verdict.search:
        remedies.append(f"more values of {' and '.join(limits)} in the grid")
    if any(found.drawn for key in limits for found in verdict.profiles[key].findings):
        remedies.append("more `trials`")
    return f"Whether the constant grows as {_limits(limits)} is open. Try {', or '.join(remedies)}."


def advice(verdict: Verdict) -> str:
    best = verdict.decisive
    search = verdict.search
    if verdict.critical:
        return _solved_advice(verdict, verdict.critical)
    words = [NOTHING_JUDGED.get(verdict.verdict, "")]
    if verdict.verdict == "inconclusive":
        late = (each for each in verdict.cells if each.cause == "time")
        words += [cause(verdict, next(late, best))]
        if search and verdict.mostly_undefined:
            share = f"A formula overflows or is undefined in {search.undefined:.0%} of the sweep"
            words += [f"{share}, as in {search.error}. Narrow the space, or give `assumes`."]
        if search and search.pinned:
            words += [
                f"A hypothesis fixes {search.pinned} exactly, so the search met it by chance."
            ]
            words += ["Compute that parameter from the others, or use a space such as `simplex`."]
        if unsure := verdict.trending("unsure"):
            words += [_open_trend(verdict, unsure)]
    words += [_uncertified(best)]
    words += ["Not searched: the claim has no `space`."] * verdict.unsearched
    replayed = [isinstance(row, BuiltCell) for row in verdict.claim.rows] == [True]
    if verdict.claim.space and not search and not verdict.failed and not replayed:
        words += ["Only the grid was judged. Give `--search` to search the `space` too."]
    return " ".join(filter(None, words))


def _in_full(value: float) -> str:
    """All the digits of a float, but an exponent in place of a long row of zeros."""
    if abs(value) < LARGE:
        return str(value)
    return min(str(value), np.format_float_scientific(value, trim="-"), key=len)


def where(claim: Bound, found: Finding) -> str:
    """The cell, with all its digits, since a rounded witness may no longer fail.

    An experiment's values only name its runs, so they get the digits that tell its cells apart.
    """
    runs, cell = getattr(claim, "runs", None), dict(inputs_of(found.cell))
    for key, value in cell.items():
        if not isinstance(value, float):
            continue
        if runs and key in runs.experiment.parameters:
            values = list({each[key] for each in runs.experiment.cells})
            cell[key] = shown(value, precision_for(values))
        else:
            cell[key] = _in_full(value)
    return describe(cell, brief=True)


def _where_in_passing(claim: Bound, found: Finding) -> str:
    """For a cell whose laws and arrays are not spelt out below."""
    return where(claim, found).removesuffix(" below")


def _limits(limits: dict[str, float]) -> str:
    return ", ".join(f"{key} → {f'{limit:g}'.replace('inf', '∞')}" for key, limit in limits.items())


def _share(tightness: float) -> str:
    """A bound that is nearly attained must not read as attained."""
    return apart(tightness, 1.0)[0]


def _tightness_error(claim: Bound, found: Finding) -> float:
    """The standard error of an estimated tightness; 0 where there is none."""
    if not found.error:
        return 0.0
    negated = found.measured < 0 and found.stated < 0 and getattr(claim, "lowest", None) is None
    if found.looseness_of == "value" and not negated:
        # Both sides are measured from `lowest`, which their difference and their ratio imply.
        gap = found.stated - found.measured
        return found.error * abs((1 - found.tightness) / gap) if gap else 0.0
    if getattr(claim, "at_least", False) and found.stated > 0.5:
        return found.error / found.size if found.size else 0.0
    return found.tightness * found.error / abs(found.measured) if found.measured else 0.0


def _tightness(claim: Bound, found: Finding) -> str:
    return _share(found.tightness) + _plus_minus(_tightness_error(claim, found))


def _slack(claim: Bound, found: Finding) -> str:
    """How near a cell that holds comes to failing; empty where its sides have no ratio."""
    if found.excess or not math.isfinite(found.looseness) or math.isnan(found.tightness):
        return ""
    if not found.tightness and found.looseness_of != "value":
        nothing = "no draw" if found.drawn else "nothing"
        spare = f"a factor of {found.looseness:.3g} to spare"
        return f"{nothing} fails; the {found.looseness_of} has {spare}"
    return f"tightness {_tightness(claim, found)} ({found.evidence})"


def _ends(keys: list[str]) -> str:
    return f"the end of the range of {' and '.join(keys)}"


def _constant(verdict: Verdict, found: Finding) -> str:
    if found.status != "consistent":
        return ""
    constant = f"constant {found.constant:.4g}"
    if found.error:
        constant += f" ± {found.error:.2g}"
    if growing := _limits(verdict.trending("growing")):
        return f"{constant}, rising as {growing}"
    if keys := verdict.at_ends():
        return f"greatest at {_ends(keys)}: {constant} ({found.evidence})"
    return f"{constant} ({found.evidence})"


def _value(value: float | None) -> str:
    """A solved constant with all its digits, since rounding could take it to the wrong side."""
    return _in_full(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _solved(verdict: Verdict, critical: Critical) -> str:
    key, best = verdict.claim.solve_for, verdict.decisive
    if not critical.side:
        return f"fails for every {key} tried: {_both_numbers(verdict.claim, best)} ({best.grade})"
    # A witness may be exact. The constant that it gives is only a bound.
    how = {"exact": "certified"}.get(best.grade, best.grade)
    value = best.cell[str(key)]
    # The witness's own value fails, so it is excluded.
    if verdict.claim.unknown.whole:
        relation = str(critical.side)
        value += 1 if critical.side == "at least" else -1
    else:
        relation = "above" if critical.side == "at least" else "below"
    words = f"{key} must be {relation} {_value(value)} ({how} witness)"
    return f"{words}, at {_ends(keys)}" if (keys := verdict.at_ends()) else words


def result(verdict: Verdict, found: Finding) -> str:
    claim = verdict.claim
    if claim.up_to_constant:
        return _constant(verdict, found)
    if verdict.critical and found is verdict.decisive:
        return _solved(verdict, verdict.critical)
    slack = _slack(claim, found) if found.status == "consistent" else ""
    if slack or not found.evidence:
        return slack
    if claim.kind == "inequality" and found.status != "refuted":
        return _both_numbers(claim, found)
    return f"{_both_numbers(claim, found)} ({found.grade})"


def headline(verdict: Verdict) -> str:
    """The result in a table. `consistent` must not read as if every cell had been decided."""
    words = [result(verdict, verdict.decisive)]
    if verdict.claim.solve_for and verdict.verdict == "consistent" and not verdict.critical:
        words.insert(0, f"no {verdict.claim.solve_for} was seen to fail")
    causes = [each.cause for each in verdict.findings if each.status == "inconclusive"]
    if causes and verdict.verdict == "consistent":
        how = "not tested" if set(causes) == {"trials"} else "undecided"
        words += [f"{len(causes):,} of {len(verdict.findings):,} cells {how}"]
    return "; ".join(filter(None, words))


def _outcomes(outcomes: dict[str, Any], claim: Bound) -> list[str]:
    rows, count = outcomes["likeliest"], outcomes["failing"]
    keys = ["statistic", "threshold", "probability"]
    table = [[row["sample"], *(shown(row[key]) for key in keys)] for row in rows]
    keys[1] = "bound" if claim.kind == "mean" else keys[1]
    words = claim.beyond if count > 1 else re.sub(r"^(\w+)", r"\1s", claim.beyond)
    head = f"Of {outcomes['of']:,} outcomes, {count:,} {words}, "
    if outcomes["of"] == 1:
        head = f"The only outcome {words}, "
    head += f"with probability {outcomes['probability']:.6g} in all"
    head += f". The {len(rows)} likeliest:" if count > len(rows) else ":"
    from tabulate import tabulate  # it takes 3 MB, and most jobs print no table

    body = tabulate(table, ["sample", *keys], disable_numparse=True, maxcolwidths=[56] + [None] * 3)
    return [head, *body.splitlines()]


def _compound_lines(found: Finding) -> list[str]:
    compound = {key: value for key, value in inputs_of(found.cell).items() if is_compound(value)}
    return [line for key, value in compound.items() for line in labelled(f"{key} = ", value)]


def _spelt_out(title: str, found: Finding, claim: Bound) -> str:
    """The laws and arrays of a cell, and the outcomes that fail; empty if it has neither."""
    lines = _compound_lines(found)
    if found.outcomes and found.outcomes["failing"]:
        lines += _outcomes(found.outcomes, claim)
    return "\n".join([title, *lines]) if lines else ""


def untested_where(search: Search) -> str:
    if not search.where:
        every = search.untested == search.cells
        return "all that it saw" if every else "those that would need the most draws"
    key, side, edge, share = search.where
    return f"{'chiefly ' * (share < 1)}those with {key} {side} {edge:.2g}"


def _end(end: float) -> str:
    """Nothing is rounded to a whole number, in which the claim may act otherwise."""
    short = f"{end:.6g}"
    rounded_to_whole = float(short) != end and float(short).is_integer() and abs(end) < 1e15
    return f"{end:.15g}" if rounded_to_whole else short


def _spans(ranges: Mapping[str, tuple[float, float]]) -> str:
    spans = []
    for key, ends in list(ranges.items())[:MOST_RANGES]:
        low, high = (_end(float(end)) for end in ends)
        spans.append(f"{key} = {low}" if low == high else f"{key} from {low} to {high}")
    return ", ".join(spans)


def _laws_left_out(claim: Bound, cell: Cell) -> str:
    keys = [key for key in claim.cube.spaces if type(cell.get(key)) is Law]
    spaces = (claim.cube.resolved(key, cell) for key in keys)
    unbounded = any(isinstance(x, Laws) and x.high - x.low == math.inf for x in spaces)
    atoms = f", or atoms beyond {REACH:,.0f} times the law's scale" if unbounded else ""
    return f"It did not test weights below about 1e-{DECADES} in a law{atoms}." if keys else ""


def _coverage(claim: Bound, search: Search) -> str:
    """Where a search has looked. Nothing that it measured tells what it would find elsewhere."""
    if search.covered == "space":
        return "It tried every cell."
    words = []
    if search.ranges:
        words.append(f"Its cells had {_spans(search.ranges)}.")
    if search.reach:
        decades = round(math.log10(search.reach))
        far = f"1e{decades} for an integer and 1e{2 * decades} for a real"
        words.append(f"It followed an unbounded range no further than about {far}.")
    if search.best and (left_out := _laws_left_out(claim, search.best.cell)):
        words.append(left_out)
    if edges := search.stages.get("edges"):
        words.append(f"It moved {edges:,} cells onto the edge of a hypothesis.")
    if search.covered == "seconds":
        words.append("The clock ended it, so another run may differ.")
    return " ".join(words)


def _cost(search: Search) -> str:
    words = f"{search.cells:,} cell" if search.cells == 1 else f"{search.cells:,} cells"
    if search.levels > search.cells and search.covered != "witness":
        words += f", tried at {search.levels:,} values of {search.level} in all"
    return f"{words}, {search.draws:,} draws" if search.draws else words


def _search_note(verdict: Verdict, search: Search) -> str:
    cost = _cost(search)
    if verdict.claim.up_to_constant:
        words = [f"The search measured {cost}."]
    elif (best := search.best) is None or best.status == "vacuous":
        return "The search found no cell that meets the hypotheses and is not vacuous."
    elif best.status == "refuted":
        return f"The search found the witness ({cost})."
    else:
        words = [f"The search found no witness ({cost}).", _coverage(verdict.claim, search)]
        if best is not verdict.decisive:
            has = (
                "is inconclusive"
                if best.status == "inconclusive"
                else f"has {result(verdict, best)}"
            )
            point = "tightest" if best.tightness else "nearest"
            words += [f"Its {point} point, at {_where_in_passing(verdict.claim, best)}, {has}."]
    sized = {float(f"{x.stated:.2g}"): x for x in search.by_size if math.isfinite(x.tightness)}
    if len(sized) > 1:
        pairs = (
            f"{_tightness(verdict.claim, x)} for a bound of {size:g}" for size, x in sized.items()
        )
        words += [f"The greatest tightness is {', '.join(pairs)}."]
    if search.untested:
        words += [
            f"The trials could not test {search.untested:,} of its cells: {untested_where(search)}."
        ]
    if search.skipped and not verdict.mostly_undefined:
        skipped = f"It skipped {search.skipped:,} cells where a formula is undefined or overflows"
        words += [f"{skipped}, as in {search.error}"]
    return " ".join(filter(None, words))


def _profile_note(key: str, profile: Profile) -> str:
    found, towards = profile.findings, _limits({key: profile.limit})
    if len(found) < FEWEST:
        return f"Growth as {towards} was not tested: that needs {FEWEST} values of {key} in scope."
    points = [found[0], found[len(found) // 2], found[-1]]
    course = ", ".join(f"{x.constant:.3g} at {key}={shown(x.cell[key], 3)}" for x in points)
    trend = {
        "growing": f"rises without levelling off: {course}. No finite range proves that it goes on",
        "level": f"shows no lasting growth: {course}",
        "unsure": f"is {course}",
    }
    return f"As {towards} the constant {trend[profile.trend]}."


def _worst_note(verdict: Verdict, worst: Finding) -> str:
    """The simplest witness often fails by little, and must not pass for the whole damage."""
    numbers = _both_numbers(verdict.claim, worst)
    if numbers == _both_numbers(verdict.claim, verdict.decisive):
        return ""
    how = "The worst failure seen"
    if worst.size and GRAVE <= worst.tightness < math.inf:
        how += f", by a factor of {worst.tightness:.3g},"
    note = f"{how} has {numbers} ({worst.grade})"
    lines = _compound_lines(worst)
    if len(lines) > WORST_LINES:
        return f"{note}. Its cell is long, and `--json` has it."
    return "\n".join([f"{note} at {where(verdict.claim, worst)}.", *lines])


def _region_note(verdict: Verdict, survey: Survey) -> str:
    """It speaks of the cells that were judged, and of no others."""
    counts = f"{survey.failing:,} of {survey.surveyed:,}"
    if verdict.grid_survey:
        spans = f" The failures had {_spans(survey.region)}." if survey.region else ""
        return f"{counts} cells in scope fail.{spans}" if survey.failing > 1 else ""
    if not survey.failing:  # its quick looks can miss an excess as slight as the witness's
        return ""
    spans = (
        f" The failures that were confirmed had {_spans(survey.region)}." if survey.region else ""
    )
    seen = f"Of further cells, chosen with a bias towards failures, {counts} seemed to fail."
    return f"{seen}{spans} Other cells may fail too."


def _sharp_constant(verdict: Verdict, critical: Critical) -> str:
    """Why the sharp constant may lie beyond the critical value."""
    key = verdict.claim.solve_for
    further = "larger" if critical.side == "at least" else "smaller"
    words = f"A search with {key} = {_value(critical.checked)} found no witness"
    if critical.settled:
        words += f". That is no proof, so the sharp constant may be {further}."
    else:
        words += (
            f", but each one nearer to {_value(verdict.critical_value)} did, so the sharp constant "
            f"may be much {further}. More `--seconds` or a narrower range would get closer."
        )
    if keys := verdict.at_ends():
        words += (
            f" The witness lies at {_ends(keys)}. Further out, a {further} {key} may be needed."
        )
    return words


def _solved_notes(verdict: Verdict, critical: Critical) -> list[str]:
    claim, best, key = verdict.claim, verdict.decisive, verdict.claim.solve_for
    value = _value(verdict.critical_value)
    words = [f"With {key} = {value} the witness has {_both_numbers(claim, best)}."]
    if critical.side:
        words += [_sharp_constant(verdict, critical)]
    else:
        tried = f"every {key} tried from {critical.low:g} to {critical.high:g}"
        words += [f"It fails for {tried} at which the claim is defined."]
    if verdict.search:
        words += [f"The audit looked at {_cost(verdict.search)}."]
    return [" ".join(words), advice(verdict), _spelt_out("The witness:", best, claim)]


def _factor_notes(verdict: Verdict) -> list[str]:
    """On a bound up to a constant."""
    words = []
    if verdict.decisive.constant == math.inf:
        words += [f"No factor is enough at {where(verdict.claim, verdict.decisive)}."]
    if keys := verdict.at_ends():
        words += [
            f"The constant is greatest at {_ends(keys)}, so a wider range may need a larger one. "
            "Give `limits` to test whether it grows without end."
        ]
    words += [advice(verdict), *(_profile_note(*pair) for pair in verdict.profiles.items())]
    if not verdict.claim.limits and verdict.verdict == "consistent" and not keys:
        words += ["No `limits` are given, so growth was not tested."]
    return words


def _decisive_note(verdict: Verdict) -> str:
    titles = {"refuted": "The witness:", "consistent": "The tightest cell:"}
    title = titles.get(verdict.verdict, "The cell:")
    if verdict.claim.up_to_constant:
        title = "The instance that needs it:"
    return _spelt_out(title, verdict.decisive, verdict.claim)


def _left_out_note(verdict: Verdict) -> str:
    """A cell that the ranking passes over may be tighter than the one that the result names."""
    claim, best = verdict.claim, verdict.decisive
    if claim.kind != "tail" or claim.up_to_constant or verdict.verdict != "consistent":
        return ""
    tighter = [
        each
        for each in verdict.findings
        if each.status == "consistent" and not each.size and each.tightness > best.tightness
    ]
    if not tighter:
        return ""
    found = max(tighter, key=lambda each: each.tightness)
    side = "below" if getattr(claim, "at_least", False) else "above"
    return (
        f"The result leaves out cells whose stated probability is {side} 1/2, since they say "
        f"little. Among those, the tightness reaches {_tightness(claim, found)}, at "
        f"{_where_in_passing(claim, found)}."
    )


def notes(verdict: Verdict) -> list[str]:
    """The result says "P below", so the decisive cell comes before any other cell's P."""
    if verdict.critical:
        return list(filter(None, _solved_notes(verdict, verdict.critical)))
    claim, best, findings = verdict.claim, verdict.decisive, verdict.findings
    words = [_decisive_note(verdict), _left_out_note(verdict)]
    words += _factor_notes(verdict) if claim.up_to_constant else [advice(verdict)]
    if survey := verdict.survey:
        words += [_worst_note(verdict, survey.worst), _region_note(verdict, survey)]
    if (key := claim.solve_for) and verdict.verdict == "consistent":
        words += [f"No value of {key} was seen to fail. To find one, widen its range or the space."]
    unsure = [each for each in findings if each.status == "inconclusive"]
    if unsure and best.status == "consistent":
        example = _where_in_passing(claim, unsure[0])
        count = f"Inconclusive in {len(unsure):,} of {len(findings):,} cells, such as {example}."
        words += [f"{count} {cause(verdict, unsure[0])}"]
    words += [_search_note(verdict, verdict.search)] if verdict.search else []
    return list(filter(None, words))
