"""Small samples of each manifold and process, to be looked at."""

from collections.abc import Iterator, Sequence

import numpy as np

from boundaudit.data import processes
from boundaudit.data.clouds import CLOUDS, cloud_sample
from boundaudit.data.manifolds import expansion
from boundaudit.data.targets import boundary_target
from boundaudit.pipeline.rows import Row
from boundaudit.seeds import stream

POINTS = 2000
SMOOTHNESS = 0.25
DEPENDENCE = 6
LENGTH = 200_000
SHOWN = 150


def manifold_points(seed: int, manifolds: Sequence[str]) -> Iterator[Row]:
    """Points in the plane or in space, with the target. The flat torus is shown by its angles."""
    for name in manifolds:
        rng = stream(seed, "gallery", name)
        if name in CLOUDS:
            sample = cloud_sample(rng, name, POINTS, 0)
            points, values = sample[:, :-2], sample[:, -2]
        else:
            kernel = expansion(name, 400)
            angles = rng.random((POINTS, kernel.manifold.dimension))
            values = kernel.features(angles) @ boundary_target(kernel.eigenvalues, SMOOTHNESS)
            points = angles if name == "torus" else kernel.manifold.embed(angles)
        for point, value in zip(points, values, strict=True):
            place = dict(zip("xyz", [*point, np.nan], strict=False))
            yield {"manifold": name, **place, "target": value}


def process_paths(seed: int) -> Iterator[Row]:
    """The start of a long path of each process, and by lag its measured and true correlation."""
    rng, lags = stream(seed, "gallery", "processes"), np.arange(SHOWN)
    draws = rng.random(LENGTH + DEPENDENCE)
    overlap = np.maximum(DEPENDENCE + 1 - lags, 0)
    table = processes.bit_table("all_ones", DEPENDENCE)
    ones = 0.8 ** (DEPENDENCE + 1)
    paths = {
        "moving average": (processes.moving_average(draws, DEPENDENCE), overlap / (DEPENDENCE + 1)),
        "window minimum": (
            draws[processes.window_minimum(rng, LENGTH, DEPENDENCE)],
            processes.window_minimum_correlation(lags, DEPENDENCE),
        ),
        "all ones in a window": (
            processes.window_function((draws < 0.8).astype(int), table),
            ones * (0.8**-overlap - 1) / (1 - ones),
        ),
    }
    for name, (path, true) in paths.items():
        centred = (path - path.mean()) / path.std()
        for lag in lags:
            measured = np.mean(centred[lag:] * centred[: LENGTH - lag])
            labels = {"process": name, "dependence": DEPENDENCE, "step": lag, "value": path[lag]}
            yield labels | {"correlation": measured, "true_correlation": true[lag]}
