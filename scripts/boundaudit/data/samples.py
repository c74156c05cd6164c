"""Regression samples on the exact manifolds."""

import numpy as np

from boundaudit.data.manifolds import MANIFOLDS
from boundaudit.data.processes import window_minimum


def manifold_sample(
    rng: np.random.Generator, manifold: str, size: int, dependence: int, noise: float
) -> np.ndarray:
    """A row a point: its coordinates, then its noise, which is uniform on ±`noise`.

    The label for a target f* is f*(x) plus that noise, so one sample serves every smoothness.
    The rows form a window-minimum process. Single precision halves the files and is the data
    itself, not a rounding of it: all arithmetic on it is in double precision.
    """
    values, priorities = rng.spawn(2)
    rows = values.random((size + dependence, MANIFOLDS[manifold].dimension + 1), np.float32)
    rows[:, -1] = noise * (2 * rows[:, -1] - 1)
    return rows[window_minimum(priorities, size, dependence)]
