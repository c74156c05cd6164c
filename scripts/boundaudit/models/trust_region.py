"""The global minimum of a quadratic over a ball, for many quadratics at once."""

from contextlib import suppress

import numpy as np


def minimise(
    curvature: np.ndarray, pull: np.ndarray, radius: float
) -> tuple[np.ndarray, np.ndarray]:
    """Minimise wᵀAw − 2bᵀw over ‖w‖ ≤ radius, for symmetric A of any signature.

    Leading axes are a batch. Returns the minimisers and the minima. The minimiser is
    (A + νI)⁻¹ b for the least ν ≥ max(0, −λ_min) at which it lies in the ball.
    """
    with suppress(np.linalg.LinAlgError):
        # If every A is safely definite and every free minimiser is in the ball, a solve will do.
        margin = 1e-6 * np.trace(curvature, axis1=-2, axis2=-1)[..., None, None]
        np.linalg.cholesky(curvature - margin * np.eye(pull.shape[-1]))
        w = np.linalg.solve(curvature, pull[..., None])[..., 0]
        if np.linalg.norm(w, axis=-1).max() < radius:
            return w, -(w * pull).sum(axis=-1)
    return _minimise(*np.linalg.eigh(curvature), pull, radius)


def extremes(
    curvature: np.ndarray, pull: np.ndarray, radius: float
) -> tuple[np.ndarray, np.ndarray]:
    """The minima and the maxima, from one eigendecomposition."""
    values, vectors = np.linalg.eigh(curvature)
    opposite = _minimise(-values[..., ::-1], vectors[..., ::-1], -pull, radius)
    return _minimise(values, vectors, pull, radius)[1], -opposite[1]


def _minimise(
    values: np.ndarray, vectors: np.ndarray, pull: np.ndarray, radius: float
) -> tuple[np.ndarray, np.ndarray]:
    beta = np.einsum("...ij,...i->...j", vectors, pull)
    least = values[..., :1]
    gaps = values - least

    # The shift is λ_min + ν. As 1/‖w‖ is concave in it, Newton's steps from below never overshoot.
    reach = np.linalg.norm(beta, axis=-1, keepdims=True) / radius
    low = np.maximum(least, 1e-15 * (reach + np.abs(values).max(axis=-1, keepdims=True)) + 1e-150)
    shift = np.maximum(low, (np.abs(beta) / radius - gaps).max(axis=-1, keepdims=True))
    while True:
        w = beta / (gaps + shift)
        square = (w**2).sum(axis=-1, keepdims=True)
        if not (outside := square > radius**2 * (1 + 1e-14)).any():
            break
        slope = (w**2 / (gaps + shift)).sum(axis=-1, keepdims=True)
        shift[outside] += (np.sqrt(square[outside]) / radius - 1) * square[outside] / slope[outside]

    # Negative curvature puts the minimum on the sphere. In the hard case b has no part along
    # the lowest eigenvector, and that coordinate has to supply the missing length.
    missing = np.sqrt(np.maximum(radius**2 - (w[..., 1:] ** 2).sum(axis=-1, keepdims=True), 0))
    w[..., :1] = np.where(least < 0, np.copysign(missing, beta[..., :1]), w[..., :1])
    return np.einsum("...ij,...j->...i", vectors, w), (values * w**2 - 2 * beta * w).sum(axis=-1)
