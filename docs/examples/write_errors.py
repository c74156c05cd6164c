"""Print a table of measured errors, as a program in any language might.

Two estimators locate the upper end of a uniform law on [0, 1]. Each run draws one long sample,
and uses its first n points at size n.
"""

import numpy as np

rng = np.random.default_rng(0)
print("estimator,n,run,error")
for run in range(1000):
    sample = rng.uniform(size=6400)
    for n in [100, 400, 1600, 6400]:
        print(f"maximum,{n},{run},{1 - sample[:n].max():.6g}")
        print(f"twice the mean,{n},{run},{abs(1 - 2 * sample[:n].mean()):.6g}")
