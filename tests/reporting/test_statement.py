"""A claim's formula is read from the file in which the user wrote it."""

import inspect

import pytest

from boundaudit import spaces
from boundaudit.checking.loading import loaded
from boundaudit.reporting.ranges import PHRASES, listed
from boundaudit.reporting.statement import Statement

FILE = '''
import math
from functools import partial
from scipy import stats
from boundaudit import InequalityClaim, Law, MeanClaim, Proof, RateClaim, Sample, TailClaim
from boundaudit import Experiment, spaces

SLACK = 2


def root(n):
    n = float(n)
    return math.sqrt(n)


def width(n):
    """The threshold."""
    return SLACK / root(n)


def error(rng, N, m):
    draws = rng.normal(size=N // m)
    return abs(draws.mean())


def power(c, x, k):
    return c * x**k


SPACES = {
    "reals": spaces.reals(1e-9, math.inf, log=True),
    "integers": spaces.integers("d", lambda d: 2 * d),
    "range": range(1, 10**6),
    "distribution": stats.expon(2),
    "laws": spaces.laws(0, 1, mean=0.5),
    "matrices": spaces.matrices("d", kind="symmetric"),
    "ball": spaces.vectors("d"),
    "box": spaces.vectors("d", 0, 2),
    "arrays": spaces.arrays(("d", 2), 0, 1),
    "chains": spaces.markov_chains(2, 0, 1),
    "lists": spaces.lists(spaces.record(y=[0, 1]), "d"),
    "union": spaces.one_of([1, 2], spaces.reals(3, 4)),
    "mapped": spaces.reals(0, 1).map(lambda u: u * u),
    "function": lambda d: [d, -d],
}
experiment = Experiment(
    name="mine", replicates=10, measure=lambda rng, m, lam, kind: {"e": rng.random()},
    grid={"m": [2, 4, 8, 16], "lam": lambda m: m**-0.5, "kind": ["a", "b"]},
)
sides = {"left": lambda x: x, "right": lambda y: y}
coins = {"grid": {"n": [4]}, "sample": lambda n: Sample(Law([0, 1]), n)}
claims = [
    InequalityClaim(name="line", grid={"x": [1]}, left=lambda x=9: x + 1, right=lambda x: 2 * x),
    *(
        InequalityClaim(name=f"loop {k}", grid={"x": [1]}, left=abs, right=lambda x, k=k: x**k)
        for k in (2, 3)
    ),
    TailClaim(  # my comment
        name="tail", **coins, statistic=lambda x: x.mean(-1), threshold=width, event=">=",
        probability=lambda: 0.5, at_least=True, assumes={"n is even": lambda n: n % 2 == 0},
    ),
    InequalityClaim(
        name="fixed", grid={"x": [1]},
        left=partial(power, 2, k=3), right=partial(power, 5, x=9, k=1),
    ),
    MeanClaim(name="mean", **coins, statistic=lambda x: x.sum(-1), bound=lambda n: n),
    RateClaim(
        name="rate", sizes={"N": [8, 16, 32], "m": [1, 2, 4]}, error=error,
        exponent={"N": -0.5, "m": 0.5}, log_power={"N": 1},
    ),
    Proof(name="chain", grid={"t": [1]}, lines=[lambda t: t, lambda t: +t, lambda t: 2], equal=[1]),
    RateClaim(name="runs", runs=experiment.runs("e", kind="a"), exponent={"m": -1}),
    InequalityClaim(name="grid", grid={"x": range(100), "y": [0.5, 2]}, **sides),
    *(
        InequalityClaim(
            name=name, space={"d": [2, 3], "x": space}, left=lambda x: 0, right=lambda d: d
        )
        for name, space in SPACES.items()
    ),
]
'''


@pytest.fixture(scope="module")
def statements(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims").resolve() / "mine.py"
    path.write_text(FILE)
    with loaded(path) as claims:
        return {claim.name: Statement(claim, path) for claim in claims}


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("line", "x + 1 ≤ 2 * x"),
        ("loop 3", "abs(…) ≤ x ** k"),
        ("tail", "P{ x.mean(-1) ≥ SLACK / root(n) } ≥ 0.5"),
        ("fixed", "power(2, x, k=3) ≤ power(5, x, k=1)"),
        ("mean", "E[ x.sum(-1) ] ≤ n"),
        ("rate", "E[ error(rng, N, m) ] = O(N^-0.5 |log N|^1 · m^0.5)"),
        ("chain", "f0:   t\nf1: = +t\nf2: ≤ 2"),
    ],
)
def test_each_kind_has_its_formula(statements, name, formula):
    assert statements[name].formula == formula


def test_claims_from_a_loop_differ_in_their_numbers(statements):
    assert [statements[f"loop {k}"].remarks[-1] for k in (2, 3)] == ["Here k = 2.", "Here k = 3."]


def test_a_default_that_the_grid_overrides_is_not_stated(statements):
    assert statements["line"].remarks == ["Its grid has one cell, with x = 1."]


def test_all_that_the_formula_names_is_given(statements):
    tail = statements["tail"]
    assert tail.remarks[2:] == ["It assumes: n is even.", "Here SLACK = 2."]
    starts = [code[:9] for code in tail.definitions]
    assert starts == ["SLACK = 2", "def root(", "def width", "coins = {"]
    assert tail.call.startswith("TailClaim(  # my comment")


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("reals", "[1e-09, ∞)"),
        ("integers", "{d, …, 2 * d}"),
        ("range", "{1, 2, …, 999999}"),
        ("distribution", "expon(2)"),
        ("laws", "{laws on at most 4 atoms, each from 0 to 1, with mean 0.5}"),
        ("matrices", "{symmetric d × d matrices of spectral norm ≤ 1}"),
        ("ball", "{vectors of d entries, of Euclidean norm ≤ 1}"),
        ("box", "{vectors of d entries, each from 0 to 2}"),
        ("arrays", "{arrays of shape (d, 2), with real entries from 0 to 1}"),
        ("chains", "{stationary Markov chains on 2 states, with values from 0 to 1}"),
        ("lists", "{lists of length d, with items in record(y ∈ {0, 1})}"),
        ("union", "({1, 2} ∪ [3, 4])"),
        ("mapped", "[0, 1] mapped to u * u"),
        ("function", "[d, -d]"),
    ],
)
def test_the_space_of_each_parameter_is_stated(statements, name, written):
    assert statements[name].remarks == [f"It is stated for d ∈ {{2, 3}}, x ∈ {written}."]


@pytest.mark.parametrize(
    ("name", "remark"),
    [
        ("grid", "Its grid has 200 cells, with x ∈ {0, 1, …, 99}, y ∈ {0.5, 2}."),
        ("rate", "It is measured at N ∈ {8, 16, 32}, m ∈ {1, 2, 4}."),
        (
            "runs",
            "It is measured at m ∈ {2, 4, 8, 16}, lam ∈ {0.707107, 0.5, 0.353553, 0.25}, kind = a.",
        ),
    ],
)
def test_a_grid_and_the_sizes_of_a_rate_are_stated(statements, name, remark):
    assert statements[name].remarks[-1] == remark


@pytest.mark.parametrize(
    "name", sorted(set(spaces.__all__) - {"reals", "integers", "record", "one_of"})
)
def test_every_argument_of_a_space_has_words(name):
    words = " ".join(PHRASES[name])
    for key in inspect.signature(getattr(spaces, name)).parameters:
        assert ("{of}" if key == "space" else f"{{{key}}}") in words


MADE = """
from dataclasses import replace
from boundaudit import InequalityClaim

x = "no claim uses this"
GRID = {"x": [1]}
twice = {"x": [2]}
twice["x"] = [3]
first = InequalityClaim(name="a", grid=GRID, left=lambda x: x, right=lambda: 0)

def make(k):
    return replace(first, name=f"k={k}")

claims = [first, replace(first, form="repaired"), make(2), replace(first, name="b", grid=twice)]
"""


def test_the_code_is_that_which_made_the_claim(tmp_path):
    path = tmp_path.resolve() / "made.py"
    path.write_text(MADE)
    with loaded(path) as claims:
        first, repaired, helped, changed = (Statement(claim, path) for claim in claims)
    assert first.call.startswith('InequalityClaim(name="a"')
    assert first.definitions == ['GRID = {"x": [1]}']
    assert repaired.call == 'replace(first, form="repaired")'
    assert repaired.definitions == [*first.definitions, f"first = {first.call}"]
    assert helped.call == 'replace(first, name=f"k={k}")\n# reached through make(2)'
    assert helped.definitions[-1].startswith("def make(k):")
    assert changed.definitions == repaired.definitions


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ([2**power for power in range(9)], "{9 values from 1 to 256}"),
        ([1, 2, 3, 4, 5, 6, 100], "{7 values from 1 to 100}"),
        ([tenths / 10 for tenths in range(1, 10)], "{0.1, 0.2, …, 0.9}"),
        (list("abcdefg"), "{7 given values}"),
    ],
)
def test_dots_stand_only_for_equal_steps(values, written):
    assert listed(values) == written
