"""The algorithm as printed on arcs of the circle, against ridge regression at its best tuning.

Every fit is linear in the labels, so its squared error at the nodes is averaged over the noise
exactly. Only the nodes are drawn.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from boundaudit.data.manifolds import MANIFOLDS
from boundaudit.papers.wang2017.experiments.rates import Rates
from boundaudit.papers.wang2017.fixed_graph import rough_kernel
from boundaudit.papers.wang2017.node_values import laplacian
from boundaudit.papers.wang2017.setting import schedule_power
from boundaudit.pipeline.files import Inputs, Rows, Study
from boundaudit.pipeline.frames import mean_with_interval, where
from boundaudit.seeds import stream

CLUSTERS, NODES = 4, 640
GAPS = [0.025, 0.125]  # between arcs, in turns. Nearer points are joined, so no edge crosses a gap.
MUS, RIDGES = np.logspace(-1, 9, 31), np.logspace(-13, 0, 40)
WIDTHS = [0.1, 0.2, 0.4, 0.8, 1.6]  # of the Gaussian kernel, in the unit circle's plane
Path = tuple[str, np.ndarray, np.ndarray, np.ndarray]


def gaussian_features(turns: np.ndarray, width: float) -> np.ndarray:
    """On the circle the kernel is a Fourier series, whose coefficients are Bessel functions."""
    weights = special.ive(np.arange(int(20 + 10 / width)), width**-2)
    roots = np.sqrt(np.repeat(weights[weights > 1e-20], 2)[1:])
    return MANIFOLDS["circle"].basis(turns[:, None], len(roots)).T * roots


def paths(turns: np.ndarray, size: int, gap: float) -> Iterator[Path]:
    """Each method's name, and B, U and rows s, for which its fits are B·diag(s)·Uᵀ·y.

    The columns of U are orthogonal.
    """
    apart = np.abs((np.subtract.outer(turns, turns) + 0.5) % 1 - 0.5)
    matrix = laplacian(1.0 * (apart < gap))
    # At an unlabelled node the fit is the mean of its neighbours, which eliminates that node.
    spread = np.vstack([np.eye(size), -np.linalg.solve(matrix[size:, size:], matrix[size:, :size])])
    values, vectors = np.linalg.eigh(matrix[:size] @ spread)
    pulls = 2 * size / len(turns) ** 2 * np.maximum(values, 0)
    fits = spread @ vectors
    yield "graph", fits, vectors, 1 / (1 + MUS[:, None] * pulls)
    yield "schedule", fits, vectors, 1 / (1 + size ** -schedule_power("paper", 0.4) * pulls[None])
    gram = rough_kernel(turns, turns[:size])
    values, vectors = np.linalg.eigh(gram[:size])
    yield "rough", gram @ vectors, vectors, 1 / (np.maximum(values, 0) + size * RIDGES[:, None])
    for width in WIDTHS:
        features = gaussian_features(turns, width)
        values, vectors = np.linalg.eigh(features[:size].T @ features[:size])
        fits = features @ vectors
        yield "gaussian", fits, fits[:size], 1 / (np.maximum(values, 0) + size * RIDGES[:, None])


def _risks(study: Study) -> Rows:
    homes = np.arange(NODES) % CLUSTERS
    for gap, size, replicate in itertools.product(GAPS, study.sizes, range(study.replicates)):
        uniform = stream(study.seed, "clusters", size, replicate).random(NODES)
        turns = homes / CLUSTERS + (1 / CLUSTERS - gap) * uniform
        targets = {"steps": (-1.0) ** homes, "wave": np.sin(np.pi * CLUSTERS * turns)}
        for path, (method, fits, vectors, filters) in enumerate(paths(turns, size, gap)):
            variances = study.noise**2 / 3 * filters**2 @ ((fits**2).mean(0) * (vectors**2).sum(0))
            for name, truth in targets.items():
                biases = (filters * (truth[:size] @ vectors)) @ fits.T - truth
                cell = {"gap": gap, "target": name, "method": method, "size": size}
                for step, risk in enumerate((biases**2).mean(axis=1) + variances):
                    yield cell | {"tuning": f"{path}/{step}", "replicate": replicate, "risk": risk}


def clusters(study: Study, _: Inputs) -> dict[str, Any]:
    """Each method takes the tuning with the least true risk, for each target and size."""
    risks, by = pd.DataFrame(_risks(study)), ["gap", "target", "method", "size"]
    means = risks.groupby([*by, "tuning"], as_index=False)["risk"].mean()
    best = risks.merge(means.loc[means.groupby(by)["risk"].idxmin(), [*by, "tuning"]])
    rates = Rates("wang2017", study)
    for gap, method in itertools.product(GAPS, ["graph", "rough", "gaussian"]):
        rows = where(best, gap=gap, target="steps", method=method)
        name = "graph.clusters" + ".control" * (method != "graph")
        setting = f"{method}{' kernel' * (method != 'graph')}, gap={gap}"
        rates.of_rows(name, setting, rows, "risk", -1, nested=False)
    table = mean_with_interval(best, by, "risk")
    return rates | {"means": table.assign(theory=study.noise**2 / 3 * CLUSTERS / table["size"])}
