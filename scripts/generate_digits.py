"""Store the digits, and orders in which to label them that keep the classes balanced."""

import numpy as np
from sklearn.datasets import load_digits

from boundaudit.pipeline.arrays import key, write_arrays
from boundaudit.pipeline.job import current_job
from boundaudit.seeds import stream

with current_job() as job:
    images, classes = load_digits(return_X_y=True)
    arrays = {"images": images, "classes": classes}
    for run in range(job.settings.replicates):
        rng, turn = stream(job.settings.seed, "digits", run), np.empty(len(classes))
        for digit, count in enumerate(np.bincount(classes)):
            turn[classes == digit] = rng.permutation(count) + rng.random()
        arrays[key("order", run)] = np.argsort(turn)
    write_arrays(job.outputs[0], arrays.items())
