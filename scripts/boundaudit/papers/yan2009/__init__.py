"""Yan and Cao (2009): empirical risk minimisation on m-dependent samples.

N is `size`, m is `dependence` and n = ⌊N/(m+1)⌋. The loss lies in (0, M], has variance at most
σ² and is K-Lipschitz on a class H inside the ball of radius R in d dimensions.
"""
