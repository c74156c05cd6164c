"""The one place where the evidence for a cell is chosen, for every kind of claim.

A method returns None if it does not apply, or if it would cost more than the effort allows. The
first that applies gives the finding, whose interval and kind of evidence say how sure it is.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from boundaudit.evidence.counting import with_rounding
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.near_misses import concluded, pursued
from boundaudit.evidence.questions import Listing, Question, Statistic
from boundaudit.sources.base import Source
from boundaudit.sources.laws import Law
from boundaudit.sources.listing import Lazy, Limits, Outcomes, evaluated, on_classes
from boundaudit.sources.unordered import arranged, known_counts

FIRST = 100  # the fewest draws of a first look
# Values within some twenty rounding errors of a threshold count as ties. Where the values lie this
# many times further off than their rounding error, such ties are too rare to matter.
CLEAR_OF_ROUNDING = 1e4
Method = Callable[[Question, Effort], Finding | None]


def _same_when_shuffled(statistic: Statistic, outcomes: Outcomes, values: np.ndarray) -> bool:
    """Whether a few outcomes give the same values as real samples in a random order."""
    rows = np.append(np.arange(1, 8, 2) * values.shape[1] // 8, outcomes.weights.argmax())
    again = statistic.evaluate(arranged(outcomes.batch(rows), np.random.default_rng(0)))
    sizes = np.abs(values[np.isfinite(values)])
    share = 1e-8 if again.itemsize >= 8 else 1e-3
    return np.allclose(
        values[:, rows], again, share, share * sizes.mean() + 1e-13 if sizes.size else 0
    )


def formula(question: Question, effort: Effort) -> Finding | None:
    """The probability or the law that the claim itself gives."""
    return question.by_formula(effort)


def _ignores_order(statistic: Statistic, source: Source) -> bool:
    one = Outcomes(Lazy(lambda _: source.one_class()), np.ones(1))
    return on_classes(one, statistic.evaluate) is not None


def _by_counts(question: Question, effort: Effort) -> Listing | None:
    """One outcome for each sum or set of counts, if the statistic runs on samples with no order."""
    statistic, source = question.statistic, question.statistic.source
    # A full listing can take seconds to make, so the statistic is first tried on one class.
    if not source or not (effort.pilot or _ignores_order(statistic, source)):
        return None
    for outcomes in source.classes(statistic.limits(effort, question.negligible(effort))):
        if (values := on_classes(outcomes, statistic.evaluate)) is None:
            continue
        # A statistic could tell our stand-in from an array, and treat it differently.
        real = source.exchangeable and not effort.pilot and known_counts(outcomes.batch([0]))
        if not real or _same_when_shuffled(statistic, outcomes, values):
            return Listing(outcomes, values, "exact" if outcomes.stride == 1 else "guessed")
    return None


def _by_sequences(question: Question, effort: Effort) -> Listing | None:
    """Every outcome, in every order."""
    statistic, source = question.statistic, question.statistic.source
    if not source or not (outcomes := source.sequences(statistic.limits(effort, 0))):
        return None
    return Listing(outcomes, evaluated(outcomes, statistic.evaluate, source.size))


def listing(question: Question, effort: Effort) -> Listing | None:
    """The statistic's value in every outcome, or in every class of them."""
    return _by_counts(question, effort) or _by_sequences(question, effort)


def listed(question: Question, effort: Effort) -> Finding | None:
    found = listing(question, effort)
    return question.by_listing(found, effort) if found else None


def guessed_listing(question: Question, effort: Effort) -> Listing | None:
    """One arrangement of each set of counts, if the order seems not to matter."""
    statistic, source = question.statistic, question.statistic.source
    if not source or not source.exchangeable:
        return None
    limits = statistic.limits(effort, question.negligible(effort))
    rows = min(limits.rows, max(limits.numbers // source.size // (1 if effort.pilot else 5), 32))
    outcomes = next(
        source.classes(Limits(int(rows), limits.numbers, limits.least, limits.thin)), None
    )
    if not outcomes or not known_counts(outcomes.batch([0])):
        return None
    values = evaluated(outcomes, lambda x: statistic.evaluate(arranged(x)), source.size)
    if not _same_when_shuffled(statistic, outcomes, values):
        return None
    return Listing(outcomes, values, "guessed")


def arrangements(question: Question, effort: Effort) -> Finding | None:
    """A guessed listing can steer a pilot, or tell a test where to draw."""
    if not (guessed := guessed_listing(question, effort)):
        return None
    if effort.pilot:
        return question.by_listing(guessed, effort)
    return question.by_arrangements(guessed, effort)


def splitting(question: Question, effort: Effort) -> Finding | None:
    """For an event that is too rare for the trials."""
    return question.by_splitting(effort)


def settled(found: Finding, effort: Effort) -> bool:
    """Whether a first look refutes the claim, or for a pilot shows the cell to be far from that."""
    if found.status == "refuted" or not effort.pilot:
        return found.status == "refuted"
    if found.error:
        return found.measured + 8 * found.error < found.stated
    expected = found.size * found.trials
    return expected > 10 and found.tightness < 1 - 3 / math.sqrt(expected)


def _judged(
    question: Question, values: np.ndarray, rng: Callable[[], np.random.Generator], effort: Effort
) -> Finding:
    """The finding on these draws, and on as many more from `rng()` as a near miss needs."""
    if effort.pilot:
        return question.by_draws(values, effort)
    statistic, count, parts = question.statistic, values.shape[1], [values]

    def look(multiple: int, level: float) -> Finding:
        while len(parts) < multiple and not effort.late:
            parts.append(statistic.draws(rng(), count, effort))
        return question.by_draws(np.hstack(parts), replace(effort, level=level))

    return pursued(look, statistic.most_multiple(count), effort)


def _simulated(question: Question, effort: Effort) -> Finding:
    statistic, recorded = question.statistic, effort.recorded(question.cell)
    rng = cache(effort.rng)  # a stream is slow to start, and recorded draws seldom need one
    if statistic.replicates:
        return concluded(question.by_draws(statistic.replicates(), effort), effort)
    if recorded is not None and not isinstance(recorded, Law):
        return _judged(question, recorded[None], rng, effort)
    count = statistic.count(effort)
    if (first := max(int(effort.early * count), FIRST)) * 2 > count or not effort.early:
        return _judged(question, statistic.draws(rng(), count, effort), rng, effort)
    # The early look takes its share of the level.
    values, level = statistic.draws(rng(), first, effort), effort.level * effort.early
    if settled(found := question.by_draws(values, replace(effort, level=level)), effort):
        return found
    values = np.hstack([values, statistic.draws(rng(), count - first, effort)])
    return _judged(question, values, rng, replace(effort, level=effort.level - level))


def simulation(question: Question, effort: Effort) -> Finding:
    """Plain draws. A sample that has only counts is so long that its sums may be too coarse."""
    found, statistic = _simulated(question, effort), question.statistic
    if not statistic.source or statistic.source is statistic.given:
        return found
    values, rounding = with_rounding(statistic.source, statistic.evaluate)
    with np.errstate(invalid="ignore"):
        distance = np.abs(values[0] - question.level(values)).mean()
    if distance < CLEAR_OF_ROUNDING * rounding:
        return replace(found.open("sums"), constant=math.nan)
    return found


# The methods that are tried in turn at each stage. `Effort` says what the stages mean.
METHODS: dict[str, tuple[Method, ...]] = {
    "pilot": (formula, listed, arrangements, splitting, simulation),
    "estimate": (splitting, simulation),
    "list": (formula, listed),
    "test": (arrangements, splitting, simulation),
}
ARRANGED = 0.1  # the share of a test's level that goes to the arrangements


def measure(question: Question, effort: Effort) -> Finding:
    source = effort.stage == "test" and question.statistic.source
    for method in METHODS[effort.stage]:
        share = (
            (ARRANGED if method is arrangements else 1 - ARRANGED)
            if source and source.exchangeable
            else 1
        )
        if found := method(
            question, effort if share == 1 else replace(effort, level=effort.level * share)
        ):
            return found
    return Finding(question.cell, "pending")
