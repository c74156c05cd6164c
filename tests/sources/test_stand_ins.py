"""The arrays that a statistic gets, against plain arrays and Python's integers."""

import math

import numpy as np
import pytest

from boundaudit.evidence.ranges import Range
from boundaudit.sources.checked import checked
from boundaudit.sources.stand_ins import Unsupported
from boundaudit.sources.unordered import Classes, Counts, outcome

TABLE = np.array([[5, 0, 0], [2, 2, 1], [0, 1, 4], [1, 3, 1], [0, 5, 0]])
NUMBERS, VECTORS = np.array([-1.5, 0.25, 2]), np.array([[1, -2.0], [0.5, 0], [3, 1]])
OF_NUMBERS = [
    "x.sum(-1)",
    "x.mean(axis=1) * x.std(-1, ddof=1)",
    "((x - x.mean(-1, keepdims=True)) ** 3).mean(-1)",
    "np.ptp(x, axis=-1) + np.min(np.abs(x), -1)",
    "x.prod(-1)",
    "(x > 0).mean(-1) + (x > 1).any(-1) + np.all(x < 1, axis=-1)",
    "np.count_nonzero(x > 0, axis=-1)",
    "np.where(x > 0, x, -2 * x).max(-1)",
    "np.clip(x, -1, 1).round(1).sum(-1)",
    "np.sort(x)[:, 1] + np.median(x, -1) + np.quantile(x, 0.3, axis=-1)",
    "np.linalg.norm(x, axis=-1) + np.linalg.norm(x, 1, axis=-1)",
    "np.einsum('ij,ij->i', x, x)",
    "(x[..., None] <= np.arange(3)).mean(-2).max(-1)",
    "(x[:, None, :] * np.arange(3)[:, None]).sum(-1).sum(-1)",
    "x.T.var(0)",
    "np.exp(x).sum(-1) / x.shape[-1]",
    "checked(np.arange(12).reshape(3, 4))[:, (x > 0).astype(int)].mean(-1).max(0)",
]
OF_VECTORS = [
    "np.linalg.norm(x.mean(1), axis=-1)",
    "(x @ np.array([1.0, 2])).max(-1)",
    "(x.mT @ x).sum((1, 2))",
    "np.einsum('...ni,...nj->...ij', x, x)[:, 0, 1]",
    "(x[..., 0] * x[..., 1]).mean(-1)",
    "x.max((1, 2)) + x.sum(-1).min(-1)",
    "np.sort(x, axis=1)[:, 2, 0]",
    "(x @ np.ones((2, 3))).var(-2).sum(-1)",
]


def real(atoms):
    rng = np.random.default_rng(0)
    return np.array([rng.permutation(atoms.repeat(row, axis=0)) for row in TABLE])


def unordered(atoms):
    return Classes(atoms, Counts(TABLE, 5))[np.arange(len(TABLE))]


def value(text, x):
    return eval(text, {"np": np, "checked": checked, "x": x})


@pytest.mark.parametrize("text", OF_NUMBERS + OF_VECTORS)
def test_counts_give_what_any_arrangement_gives(text):
    atoms = NUMBERS if text in OF_NUMBERS else VECTORS
    assert value(text, unordered(atoms)) == pytest.approx(value(text, real(atoms)))


def test_one_sample_of_counts_and_an_atom_that_was_not_drawn():
    assert outcome(unordered(NUMBERS), 1).var() == pytest.approx(real(NUMBERS)[1].var())
    assert np.log(unordered(NUMBERS)).sum(-1)[4] == pytest.approx(5 * math.log(0.25))


@pytest.mark.parametrize(
    "text",
    [
        *("x[:, 0]", "x[:, ::-1]", "x[0]", "x[x > 0]", "x.cumsum(-1)", "np.diff(x)", "x.ravel()"),
        *("x @ np.arange(5)", "x * np.arange(5)", "x - np.sort(x)", "x.argmax(-1)", "x.sum(0)"),
        *("np.asarray(x)", "list(x)", "np.roll(x, 1, -1)", "x * x.T", "x.sort()", "x.mean()"),
        *("np.maximum.accumulate(x, -1)", "x[:, None] - x[..., None]", "np.add(x, 1, out=x)"),
    ],
)
def test_whatever_could_see_the_order_is_refused(text):
    with pytest.raises(Unsupported):
        value(text, unordered(NUMBERS))


@pytest.mark.parametrize(
    "text",
    [
        *("x - x[:, ::-1]", "x * x[:, :1]", "x * x", "-(x**3)", "x**2 - x", "abs(x - 1) ** 0.5"),
        *("1 / (2 + abs(x))", "x / -3", "np.exp(-x) * np.cos(x)", "np.where(x > 0, x, -5)"),
        *("x.var(-1)", "-x.std(-1)", "x.cumsum(-1).max(-1)", "np.ptp(x, axis=-1)", "x.clip(0, 1)"),
        *("np.sort(x)[:, 1] - np.median(x, -1)", "x @ np.array([1, -2, 3])", "2 - 3 * (x > 0)"),
        *("np.linalg.norm(x, axis=-1)", "np.log1p(x * x)", "np.maximum(x, -x).T.mean(0)"),
    ],
)
def test_a_range_holds_the_value_at_every_point_of_its_box(text):
    rng = np.random.default_rng(0)
    low, high = np.sort(rng.normal(0, 2, (2, 300, 3)), axis=0)
    bounds = value(text, Range(low, high))
    assert np.isfinite([bounds.low, bounds.high]).all()
    for shares in rng.uniform(-0.5, 1.5, (20, 300, 3)).clip(0, 1):
        found = value(text, low + shares * (high - low))
        assert ((bounds.low - 1e-9 <= found) & (found <= bounds.high + 1e-9)).all()


@pytest.mark.parametrize("dtype", [np.int64, np.int8, np.uint8])
@pytest.mark.parametrize(
    "text",
    [
        *("x.prod(-1)", "np.cumprod(x, -1)", "x**40", "3**x", "1 << x", "-x", "x - 200", "x * x"),
        *("(x**30).sum(-1) % 7", "x * 10**30 // 7", "x * ([2**62] * 20)", "(x**20).mean(-1)"),
        *("x @ x.T", "x.dot(x.T)", "np.outer(x, x)", "np.diff(x)", "x[0, 0] ** 40", "x**20 > 5"),
        *("2 ** (x // 30 + 3).sum(-1)", "np.einsum('ij,ij->i', x, x)", "np.square(x).cumsum(-1)"),
    ],
)
def test_integers_never_wrap_round(text, dtype):
    x = np.random.default_rng(0).integers(1, 120, (2, 20))
    found, truth = value(text, checked(x.astype(dtype))), value(text, x.astype(object))
    assert np.asarray(found, float) == pytest.approx(np.asarray(truth, float), rel=1e-12)


@pytest.mark.parametrize(
    "text", ["x * x", "x @ x", "(x * x).sum()", "(x * x * x).cumsum()", "x + x"]
)
@pytest.mark.parametrize("length", [1, 256, 257])
def test_integers_stay_exact_at_every_size(text, length):
    for bits in range(20, 63):
        for entry in (2**bits - 1, -(2**bits)):
            x = np.full(length, entry)
            found, truth = value(text, checked(x)), value(text, x.astype(object))
            assert np.ravel(found).tolist() == np.ravel(np.array(truth, object)).tolist()
