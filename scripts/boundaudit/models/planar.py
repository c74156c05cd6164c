"""The global minimum over a disc of any signed sum of hinges max(0, offset + ⟨slope, w⟩).

The hinges' kinks cut the disc into cells, on each of which the sum is linear. Its minimum is
therefore at a crossing of two kinks, where a kink meets the circle, or at the stationary point
of an arc. All of them are tried.
"""

import itertools

import numpy as np


def _meetings(slopes: np.ndarray, offsets: np.ndarray, radius: float) -> np.ndarray:
    """The angles at which kinks meet the circle, in order, and three that keep arcs short."""
    cosines = -offsets / (radius * np.linalg.norm(slopes, axis=1))
    meets = np.abs(cosines) <= 1
    centres, spans = np.arctan2(slopes[meets, 1], slopes[meets, 0]), np.arccos(cosines[meets])
    return np.unique(np.concatenate([[0, 2, 4], centres - spans, centres + spans]) % (2 * np.pi))


def _crossings(slopes: np.ndarray, offsets: np.ndarray, radius: float) -> np.ndarray:
    pairs = np.array(list(itertools.combinations(range(len(slopes)), 2)), int).reshape(-1, 2)
    pairs = pairs[np.abs(np.linalg.det(slopes[pairs])) > 1e-12]
    points = np.linalg.solve(slopes[pairs], -offsets[pairs][..., None])[..., 0]
    return points[np.linalg.norm(points, axis=1) <= radius]


def _on_circle(angles: np.ndarray, radius: float) -> np.ndarray:
    return radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def minimise(
    slopes: np.ndarray, offsets: np.ndarray, weights: np.ndarray, radius: float
) -> tuple[np.ndarray, np.ndarray]:
    """The minimiser and the minimum for each row of `weights`, which has a column a hinge."""
    angles = _meetings(slopes, offsets, radius)
    corners = np.vstack([_crossings(slopes, offsets, radius), _on_circle(angles, radius)])
    values = weights @ np.maximum(offsets + corners @ slopes.T, 0).T
    best, least = corners[values.argmin(axis=1)], values.min(axis=1)

    ends = np.append(angles[1:], 2 * np.pi)
    middles = _on_circle((angles + ends) / 2, radius)
    active = (offsets + middles @ slopes.T > 0).T
    across, up = (weights @ (active * -slope[:, None]) for slope in slopes.T)
    (x, y), (next_x, next_y) = _on_circle(angles, 1).T, _on_circle(ends, 1).T
    on_arc = (x * up > y * across) & (next_y * across > next_x * up)
    values = weights @ (active * offsets[:, None]) - radius * np.sqrt(across**2 + up**2)
    values[~on_arc] = np.inf
    chosen = np.arange(len(weights)), values.argmin(axis=1)
    point, value = _on_circle(np.arctan2(up[chosen], across[chosen]), radius), values[chosen]
    return np.where((value < least)[:, None], point, best), np.minimum(value, least)
