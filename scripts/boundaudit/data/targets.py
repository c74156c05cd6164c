"""Targets on the boundary of the source condition f* = L^r g."""

import numpy as np

from boundaudit.seeds import stream


def boundary_target(eigenvalues: np.ndarray, smoothness: float) -> np.ndarray:
    """The coordinates of a target whose squared norm below the eigenvalue t is about t^(2r).

    That law makes the approximation error of order μ^r and no smaller. Each eigenspace takes the
    mass between the geometric means with its neighbours, and the last takes all that is left:
    a plain truncation would lose that tail and bend the slope.
    """
    rising, shell, counts = np.unique(eigenvalues, return_inverse=True, return_counts=True)
    top = rising[-1] * np.sqrt(rising[-1] / rising[-2])
    edges = np.concatenate([[0], np.sqrt(rising[1:] * rising[:-1]), [top]])
    squares = np.diff(edges ** (2 * smoothness)) / counts
    return np.sqrt(squares[shell]) * stream(0, "target").choice([-1, 1], len(eigenvalues))
