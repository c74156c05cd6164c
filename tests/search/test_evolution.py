import cmaes
import numpy as np
import pytest

from boundaudit.search.evolution import Strategy


def ellipse(points):
    return (np.cumsum(points - 0.3, axis=1) ** 2).sum(axis=1)


@pytest.mark.parametrize("size", [2, 5, 17, 40])
def test_it_takes_the_steps_of_the_library(size):
    start, variances = np.linspace(0, 1, size), np.geomspace(0.7, 1.4, size)
    ours = Strategy(start, 0.25, variances, 3, separable=False)
    theirs = cmaes.CMA(start, 0.25, seed=3, cov=np.diag(variances))
    for _ in range(12):
        points, wanted = ours.ask(), [theirs.ask() for _ in range(theirs.population_size)]
        np.testing.assert_allclose(points, wanted, atol=1e-5)
        ours.tell(ellipse(points).argsort())
        theirs.tell(list(zip(wanted, ellipse(np.array(wanted)), strict=True)))


def test_a_separable_strategy_learns_unequal_scales():
    scales = np.geomspace(1, 1000, 50)
    strategy = Strategy(np.ones(50), 0.25, np.ones(50), 0, separable=True)
    for _ in range(2000):
        strategy.tell(((strategy.ask() * scales) ** 2).sum(axis=1).argsort())
    assert np.abs(strategy.mean * scales).max() < 1e-6
    assert strategy.spread < 1e-6
