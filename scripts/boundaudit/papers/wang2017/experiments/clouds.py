"""The graph estimator on the point clouds, over the numbers of labelled and unlabelled points."""

import itertools
import warnings
from typing import Any

import numpy as np

from boundaudit.data.clouds import cloud_sample
from boundaudit.pipeline.files import Arrays, Inputs, Study, key
from boundaudit.seeds import stream

NEIGHBOURS = 10
GAMMA = 2.0  # a Gaussian kernel of width ½; both clouds are two to three wide
CENTRES = 500  # so that a fit costs time linear in the number of points


def sample(study: Study, _: Inputs) -> Arrays:
    sizes = {"labelled": study.labelled[-1], "unlabelled": study.unlabelled[-1], "test": 1000}
    for part, run in itertools.product(sizes, range(study.replicates)):
        rng = stream(study.seed, study.cloud, part, run)
        yield key(part, run), cloud_sample(rng, study.cloud, sizes[part], study.noise)


def _predictions(study: Study, labelled: np.ndarray, pool: np.ndarray, test: np.ndarray) -> Arrays:
    """For one labelled sample, and each number of unlabelled points from the pool."""
    # Imported here, so that sampling does not pay for scikit-learn.
    from boundaudit.models import graphs
    from boundaudit.models.laprls import LapRLSCV
    from boundaudit.models.literal import literal_path
    from boundaudit.models.refits import Refitting

    options: dict[str, Any] = {"gamma": GAMMA, "n_centers": CENTRES, "random_state": 0}
    m, points, labels = len(labelled), labelled[:, :-2], labelled[:, -1]
    ridge = LapRLSCV(mus=[0], **options).fit(points, labels)
    control, control_on_pool = np.hsplit(ridge.predict(np.vstack([test, pool]))[None], [len(test)])
    for n in study.unlabelled:
        X, y = np.vstack([points, pool[:n]]), np.append(labels, np.full(n, np.nan))
        tuned = Refitting(n_neighbors=min(NEIGHBOURS, m + n - 1), **options).fit(X, y)
        grid = tuned.along(np.vstack([test, pool[:n]]), study.ambient, study.mu)
        yield key("ridge", m, n), control
        yield key("tuned", m, n), tuned.predict(test)[None]
        yield key("grid", m, n), grid[:, : len(test)]
        if n and not graphs.unreached(weights := tuned.problem_.graph, ~np.isnan(y)):
            yield key("nodes", m, n), grid[:, len(test) :]
            yield key("ridge_nodes", m, n), control_on_pool[:, :n]
            yield key("literal", m, n), literal_path(weights, y, study.mu)[:, m:]
        del tuned  # or its factorisations would stay beside the next ones


def fit(study: Study, inputs: Inputs) -> Arrays:
    """Predictions at the test points, with a row for each μ where a method has a grid.

    The paper's literal objective fixes values on the nodes alone, so it predicts the unlabelled
    ones, and only where each component of the graph has a label. There `nodes` is the fit with
    a ridge term, and `ridge_nodes` the control W = 0, at the same points.
    """
    (samples,) = inputs.arrays
    # A component with no label is a cell of the study, and the missing literal fit records it.
    warnings.filterwarnings("ignore", ".*Predictions there rest on the kernel alone")
    for run, m in itertools.product(range(study.replicates), study.labelled):
        pool, test = (samples[key(part, run)][:, :-2] for part in ("unlabelled", "test"))
        for name, values in _predictions(study, samples[key("labelled", run)][:m], pool, test):
            yield key(name, run), values
