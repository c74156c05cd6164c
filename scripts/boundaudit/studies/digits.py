"""One-versus-rest classification of scikit-learn's bundled digits, with and without the graph."""

from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from boundaudit.models.laprls import LapRLSCV
from boundaudit.pipeline.arrays import key

GRAPH: dict[str, Any] = {"weights": "heat", "normalized": True, "power": 2, "random_state": 0}


def fit(
    study: SimpleNamespace, samples: Mapping[str, np.ndarray]
) -> Iterator[tuple[str, np.ndarray]]:
    """The predicted class of every image. Both methods are tuned by leave-one-out."""
    X, classes = samples["images"], samples["classes"]
    for replicate in range(study.replicates):
        for count in study.labelled:
            chosen = samples[key("order", replicate)][:count]
            y = np.full((len(X), classes.max() + 1), np.nan)
            y[chosen] = np.where(classes[chosen, None] == np.arange(y.shape[1]), 1, -1)
            for method, model in [
                ("ridge", LapRLSCV(mus=[0], random_state=0)),
                ("graph", LapRLSCV(**GRAPH)),
            ]:
                yield key(method, count, replicate), model.fit(X, y).predict(X).argmax(axis=1)
