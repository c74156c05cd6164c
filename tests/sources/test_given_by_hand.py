"""Chains, processes, martingales and records that a user writes down, and not a space."""

import itertools

import numpy as np
import pytest

from boundaudit import Chain, ClaimError, Law, Martingale, Process, Record, Sample, TailClaim, check

STAY = 0.9
BY_HAND = {  # each with the probability that all of five terms are 1
    "chain": (Chain([[STAY, 1 - STAY], [1 - STAY, STAY]], [0, 1]), STAY**4 / 2),
    "process": (Process([[0, 0], [0, 1]], [0.25, 0.75]), 0.75**6),
    "indexed process": (Process([[0, 0], [0, 1]], [0.25, 0.75], [-3, 1]), 0.75**6),
    "martingale": (Martingale([[-1, 1], [-3, 1]], [[0, 1], [0, 1]]), 0.75**4 / 2),
}


@pytest.mark.parametrize("name", BY_HAND)
def test_a_case_has_its_closed_form_and_a_certificate(name):
    source, truth = BY_HAND[name]
    claim = TailClaim(
        name=name,
        grid={"X": [source]},
        sample=lambda X: Sample(X, 5),
        statistic=lambda x: x.sum(-1),
        threshold=lambda: 4.5,
        probability=lambda: 0.1,
    )
    (found,) = check(claim, progress=False)
    assert (found["verdict"], found["certified"]) == ("refuted", True)
    assert found["measured"] == pytest.approx(truth)


def test_a_law_of_records_gives_a_record_of_arrays():
    pairs, weights = [(1, 2), (3, -1)], [0.25, 0.75]
    law = Law([Record(x=x, y=y) for x, y in pairs], weights)
    both = itertools.product(zip(pairs, weights, strict=True), repeat=2)
    brute = sum(p * q * max(a[0] * a[1], b[0] * b[1]) for (a, p), (b, q) in both)
    assert Sample(law, 2).expect(lambda z: (z.x * z.y).max(-1)) == pytest.approx(brute)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Process([0, 0], [-0.5, 1.5]), "chances must be 0 or more"),
        (lambda: Process([[0, 1]], [0.5, 0.5]), "an entry for each chance"),
        (lambda: Process([0, 2], [0.5, 0.5], [5, 6]), "indices of its atoms"),
        (lambda: Process([0, 0.5], [0.5, 0.5], [5, 6]), "indices of its atoms"),
        (lambda: Chain([[0.5, 0.4], [0.5, 0.5]], [0, 1]), "rows are laws"),
        (lambda: Chain([[np.nan, 0.5], [0.5, 0.5]], [0, 1]), "rows are laws"),
        (lambda: Chain(np.eye(2), [0, 1]), "reachable"),
        (lambda: Martingale([[1, 2]], [[0, 0]]), "one down and one up"),
        (lambda: Martingale([[-1, 1]], [[0, 1]]), "two following states"),
    ],
)
def test_a_mistake_is_named(make, cause):
    with pytest.raises(ClaimError, match=cause):
        make()
