"""A search leaves wiggles in a constant's course, which must not pass for growth."""

import numpy as np
import pytest

from boundaudit.evidence.growth import nearness, trend

SIZES = np.geomspace(10, 1e4, 13)


def called_growing(curve, noise, known):
    rng, u = np.random.default_rng(0), nearness(SIZES, np.inf)
    courses = curve * np.exp(noise * rng.normal(size=(400, len(SIZES))))
    return np.mean([trend(u, each, known * noise * each, 1e-3) == "growing" for each in courses])


@pytest.mark.parametrize(("noise", "known"), [(0.03, False), (0.1, False), (0.03, True)])
def test_a_constant_that_levels_off_slowly_is_seldom_called_growing(noise, known):
    assert called_growing(1 - SIZES**-0.25, noise, known) <= 0.005


@pytest.mark.parametrize(("noise", "known"), [(0.01, False), (0.03, True)])
def test_a_fourth_root_is_called_growing(noise, known):
    assert called_growing(SIZES**0.25, noise, known) >= 0.8


@pytest.mark.parametrize("count", range(6, 12))
def test_the_bend_of_a_logarithm_is_no_wiggle(count):
    sizes = np.geomspace(2, 8192, count)
    assert trend(nearness(sizes, np.inf), np.log(sizes), np.zeros(count), 1e-3) == "growing"
