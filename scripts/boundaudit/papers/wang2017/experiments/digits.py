"""One-versus-rest classification of scikit-learn's bundled digits, with and without the graph."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

from boundaudit.models.laprls import LapRLSCV
from boundaudit.models.refits import Refitting
from boundaudit.pipeline.files import Inputs, Rows, Study
from boundaudit.seeds import stream

GRAPHS: dict[str, dict[str, Any]] = {
    "graph": {"weights": "heat", "normalized": True, "power": 2},
    "plain_graph": {},
}


def _order(rng: np.random.Generator, classes: np.ndarray) -> np.ndarray:
    """An order in which to label the digits, that keeps the classes balanced."""
    turn = np.empty(len(classes))
    for digit, count in enumerate(np.bincount(classes)):
        turn[classes == digit] = rng.permutation(count) + rng.random()
    return np.argsort(turn)


def errors(study: Study, _: Inputs) -> Rows:
    """The share of the unlabelled digits that each fit gets wrong. Leave-one-out tunes them all."""
    X, classes = (each[: study.images] for each in load_digits(return_X_y=True))
    signs = np.where(classes[:, None] == np.arange(classes.max() + 1), 1.0, -1.0)

    def labelled(rows: np.ndarray) -> np.ndarray:
        return np.where(np.isin(np.arange(len(X)), rows)[:, None], signs, np.nan)

    orders = [_order(stream(study.seed, "digits", run), classes) for run in range(study.replicates)]

    def measured(method: str, scores: Callable[[np.ndarray], np.ndarray]) -> Rows:
        for (run, order), count in itertools.product(enumerate(orders), study.labelled):
            rows, hidden = order[:count], order[count:]
            error = np.mean(scores(rows)[hidden].argmax(axis=1) != classes[hidden])
            yield {"method": method, "labelled": count, "replicate": run, "error": error}

    def with_graph(**options: Any) -> Callable[[np.ndarray], np.ndarray]:
        """The kernel and the graph are those of every split: any labels will do to build them."""
        model = Refitting(**options).fit(X, labelled(np.arange(10)))
        return lambda rows: model.relabelled(rows, signs[rows])

    yield from measured("ridge", lambda rows: LapRLSCV(mus=[0]).fit(X, labelled(rows)).predict(X))
    for method, options in GRAPHS.items():
        yield from measured(method, with_graph(**options))
