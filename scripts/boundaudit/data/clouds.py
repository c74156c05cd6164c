"""Point clouds for the graph estimator, each with a target that follows its shape."""

import numpy as np


def swiss_roll(uniform: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A sheet rolled one and a half turns; the target is a wave along its length."""
    angle = 1.5 * np.pi * (1 + 2 * uniform[:, 0])
    points = np.column_stack([angle * np.cos(angle), 21 * uniform[:, 1], angle * np.sin(angle)])
    return points / 10, np.sin(2 * np.pi * uniform[:, 0])


def two_moons(uniform: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two interlocking half rings; the target is +1 on one and −1 on the other."""
    side = np.where(uniform[:, 0] < 0.5, 1.0, -1.0)
    angle, radius = np.pi * (2 * uniform[:, 0] % 1), 0.87 + 0.26 * uniform[:, 1]
    upper = np.column_stack([radius * np.cos(angle) - 0.5, radius * np.sin(angle) - 0.25])
    return side[:, None] * upper, side


CLOUDS = {"swiss_roll": swiss_roll, "two_moons": two_moons}


def cloud_sample(rng: np.random.Generator, cloud: str, size: int, noise: float) -> np.ndarray:
    """A row a point: its coordinates, the target, and the target plus noise uniform on ±`noise`."""
    uniform = rng.random((size, 3))
    points, target = CLOUDS[cloud](uniform)
    return np.column_stack([points, target, target + noise * (2 * uniform[:, 2] - 1)])
