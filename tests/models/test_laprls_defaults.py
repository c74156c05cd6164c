"""The defaults suit the data's scale and size, on real and synthetic data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes, load_digits, make_moons, make_swiss_roll
from sklearn.linear_model import RidgeCV

from boundaudit import LapRLS, LapRLSCV

both = pytest.mark.parametrize("Model", [LapRLS, LapRLSCV])


def first(values, count):
    y = np.array(values, dtype=float)
    y[count:] = np.nan
    return y


def roll(size):
    X, position = make_swiss_roll(size, random_state=0)
    return X, np.sin(position)


@both
@pytest.mark.parametrize("kernel", ["rbf", "laplacian", "matern"])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_and_row_order_do_not_matter(Model, kernel, unit):
    X, truth = roll(200)
    y, order = first(truth, 40), np.random.default_rng(0).permutation(200)
    expected = Model(kernel=kernel).fit(X, y).predict(X)
    model = Model(kernel=kernel).fit(unit * X[order], y[order] / unit)
    assert_allclose(unit * model.predict(unit * X), expected, atol=1e-7)


@pytest.mark.filterwarnings("ignore:The graph has")
@pytest.mark.parametrize("size", [400, 2000, 20_000])
def test_the_graph_separates_the_moons_at_every_size(size):
    X, classes = make_moons(size, noise=0.08, random_state=0)
    y = np.full(size, np.nan)
    for sign, tip in (-1, [-1, 0]), (1, [2, 0.5]):
        y[np.linalg.norm(X - tip, axis=1).argmin()] = sign
    ridge, graph = (
        np.mean((LapRLS(mu=mu, weights="heat").fit(X, y).predict(X) > 0) != classes)
        for mu in (0, "auto")
    )
    assert graph < ridge / 3


def test_the_graphs_pull_does_not_fade_with_more_rows():
    X, truth = roll(20_000)

    def pull(size, mu):
        with_graph, without = (
            LapRLS(ambient=1e-3, mu=value, n_centers=200).fit(X[:size], first(truth[:size], 30))
            for value in (mu, 0)
        )
        return np.std(with_graph.predict(X) - without.predict(X))

    assert pull(20_000, "auto") == pytest.approx(pull(1000, "auto"), rel=0.5)
    assert pull(20_000, 10) < pull(1000, 10) / 10


@both
def test_the_graph_helps_on_the_digits(Model):
    X, classes = load_digits(return_X_y=True)
    y = 2 * np.eye(10)[classes] - 1
    y[np.random.default_rng(0).permutation(len(y))[50:]] = np.nan
    ridge, graph = (
        np.mean(model.fit(X, y).predict(X).argmax(axis=1) != classes)
        for model in (LapRLSCV(mus=[0]), Model())
    )
    assert graph < 0.8 * ridge


def test_tuning_drops_a_graph_that_hurts():
    X, truth = roll(200)
    stranger = np.random.default_rng(0).random((200, 200))
    model = LapRLSCV(graph=stranger + stranger.T, mus=[0, 1e3]).fit(X, first(truth, 60))
    assert model.mu_ == 0
    assert LapRLSCV().fit(X, first(truth, 60)).mus_[0] == 0


def test_tuning_comes_near_linear_ridge_on_diabetes():
    X, y = load_diabetes(return_X_y=True)
    linear = RidgeCV().fit(X[:300], y[:300]).score(X[300:], y[300:])
    assert LapRLSCV().fit(X, first(y, 300)).score(X[300:], y[300:]) > linear - 0.1


@pytest.mark.parametrize("mu", [0, "auto"])
def test_noisy_labels_are_not_chased(mu):
    scores = []
    for rng in map(np.random.default_rng, range(10)):
        X = rng.uniform(0, 10, (300, 1))
        y = first(np.sin(X[:, 0]) + rng.normal(0, 0.2, 300), 25)
        scores.append(LapRLS(mu=mu, n_neighbors=20).fit(X, y).score(X, np.sin(X[:, 0])))
    assert np.mean(scores) > 0.8


@pytest.mark.filterwarnings("ignore:The graph has")
@pytest.mark.parametrize("weights", ["binary", "heat"])
def test_one_stray_row_does_not_set_the_graphs_weight(weights):
    X, truth = roll(400)
    y, spoilt = first(truth, 40), np.vstack([X[:-1], [1e6, 1e6, 1e6]])
    model = LapRLS(weights=weights).fit(spoilt, y)
    assert model.mu_ == pytest.approx(LapRLS().fit(X, y).mu_, rel=0.5)
    assert model.score(X, truth) > 0.9


def test_repeated_rows_cost_little():
    X, truth = roll(300)
    once = LapRLS().fit(X, first(truth, 40)).score(X, truth)
    twice = LapRLS().fit(np.tile(X, (2, 1)), first(np.tile(truth, 2), 40)).score(X, truth)
    assert twice > once - 0.05
