"""The graph estimator's errors on the point clouds, and the means of those and of the digits'."""

from typing import Any

import numpy as np

from boundaudit.pipeline.files import Inputs, Rows, Study, key


def cloud(study: Study, inputs: Inputs) -> Rows:
    """The L² error of each fit."""
    samples, fits = inputs.arrays
    for name, predictions in fits.items():
        method, labelled, unlabelled, replicate = name.split("/")
        on_nodes = method in ("literal", "nodes", "ridge_nodes")
        points = samples[key("unlabelled" if on_nodes else "test", replicate)]
        errors = np.sqrt(((predictions - points[: predictions.shape[1], -2]) ** 2).mean(axis=1))
        mus = study.mu if method in ("grid", "literal", "nodes") else [np.nan]
        cell = {"manifold": study.cloud, "method": method, "labelled": labelled}
        cell |= {"unlabelled": unlabelled, "replicate": replicate}
        for mu, error in zip(mus, errors, strict=True):
            yield cell | {"mu": mu, "error": error}


def means(_: Study, inputs: Inputs) -> dict[str, Any]:
    from boundaudit.pipeline.frames import mean_with_interval  # the others need no pandas

    clouds, by = inputs["graph/*"], ["manifold", "method", "labelled", "unlabelled", "mu"]
    return {
        "digits": mean_with_interval(inputs["digits"], ["method", "labelled"], "error"),
        "graph": clouds if clouds.empty else mean_with_interval(clouds, by, "error"),
    }
