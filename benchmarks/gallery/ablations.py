"""Take each device out of the search in turn, and count the faults that it then misses."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from benchmarks.gallery import GALLERY, Row, families, timed

from boundaudit.claims.base import Context
from boundaudit.claims.bound import Bound
from boundaudit.papers.registry import all_audits
from boundaudit.search import levels, region, rounds, schedule, witnesses
from boundaudit.search.looks import Looks
from boundaudit.search.scores import Score
from boundaudit.search.searcher import quietly
from boundaudit.spaces import patterns, points, scales

HARD = ["chebyshev", "covariance", "finite_class", "hoeffding", "mcdiarmid", "ridge_stability"]
FAMILIES = [*families.TUNED, families.follow_the_leader]
PAPER_FAULT, PAPER_BUDGET = "wang2017.theorem2 (probability)", 1500


def _best_first(swept: Looks, score: Score) -> list[int]:
    order = np.argsort(-swept.scores[:, score])[:50]
    return order[swept.scores[order, score] > -math.inf].tolist()


def _best_rows(places: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores)[: rounds.MOST_STARTS]


WITHOUT: dict[str, list[tuple[object, str, object]]] = {
    "nothing": [],
    "the decades near an end": [(scales, "NEAREST_TO_ZERO", 1.0), (scales, "NEAREST_TO_END", 1.0)],
    "the first and last integers": [(scales, "RUN", 1)],
    "the corners": [(region, "CORNERS", 0)],
    "one-hot cells": [(points, "ONE_HOT", 0)],
    "regular sequences": [(patterns, "REGULAR", 0)],
    "smooth sequences": [(patterns, "SMOOTH", 0)],
    "the edges": [(rounds, "EDGES", 0)],
    "the corners of the hypotheses": [(rounds, "MOST_PUSHES", 1)],
    "taking up the best climb": [(schedule.Scheduled, "_nearest_miss", lambda search: None)],
    "the climbs": [(rounds, "CLIMBED", 0)],
    "starts that lie apart": [(rounds, "starts", _best_first)],
    "one start in each box of a grid": [(rounds, "_best_apart", _best_rows)],
    "short steps after a dense sweep": [(rounds, "_first_step", lambda *_: rounds.LONG_STEP)],
    "solving for the level": [(schedule, "level_parameter", lambda claim: None)],
    "the level by the margin": [(levels.Levels, "_by_margin", levels.Levels._by_probability)],
    "climbs by the margin": [(schedule, "SCORES", (Score.RATIO,) * 4)],
}


def _faults(seed: int) -> Iterator[tuple[str, Bound, int | None]]:
    """Each with its name and its budget."""
    for name in HARD:
        yield name, GALLERY[name]["false"], None
    for family in FAMILIES:
        yield family.__name__, families.planted(family, seed).false, None
    (claim,) = (each.claim for each in all_audits() if each.claim.label == PAPER_FAULT)
    yield PAPER_FAULT, replace(claim, grid=None, cases=()), PAPER_BUDGET


def _falls(claim: Bound, seed: int, budget: int | None) -> bool:
    with quietly():
        suspects = witnesses.WitnessSearch(claim, Context(seed), budget).suspects()
        return any(found.status == "refuted" for found in suspects)


def missed(seeds: range) -> Iterator[Row]:
    """What is taken out, the misses, the CPU seconds, and the claims that were missed."""
    for name, changes in WITHOUT.items():
        misses, total = list[str](), 0.0
        with ExitStack() as stack:
            for change in changes:
                stack.enter_context(patch.object(*change))
            for seed in seeds:
                for key, claim, budget in _faults(seed):
                    falls, seconds = timed(_falls, claim, seed, budget)
                    misses, total = misses if falls else [*misses, key], total + seconds
        which = ", ".join(f"{key} ({misses.count(key)})" for key in dict.fromkeys(misses))
        yield [name, len(misses), total, which]
