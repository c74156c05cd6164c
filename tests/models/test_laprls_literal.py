"""The objective with no ambient term, against a dense solve and a closed form."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from boundaudit.models.literal import literal_path

nan = np.nan
PATH = sparse.diags_array([np.ones(4)] * 2, offsets=[-1, 1], format="csr")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("labels", [1, 35, 50])
def test_the_path_solves_the_normal_equations(seed, labels):
    rng = np.random.default_rng(seed)
    W = np.triu(rng.random((50, 50)) * (rng.random((50, 50)) < 0.1), 1) + np.eye(50, k=1)
    W += W.T
    known = rng.permutation(50) < labels
    y, L = np.where(known, rng.normal(size=50), nan), np.diag(W.sum(axis=1)) - W
    mus = [1e-2, 10, 1e5]
    expected = [
        np.linalg.solve(np.diag(known) + labels * mu / 50**2 * L, np.nan_to_num(y)) for mu in mus
    ]
    assert_allclose(literal_path(sparse.csr_array(W), y, mus), expected, atol=1e-8)


def test_the_limits_are_the_harmonic_function_and_each_components_mean():
    W = sparse.block_diag([PATH, PATH], format="csr")
    weak, strong = literal_path(W, [0, nan, nan, nan, 8, nan, 1, nan, nan, nan], [0, 1e20])
    assert_allclose(weak, [0, 2, 4, 6, 8] + [1] * 5, atol=1e-12)
    assert_allclose(strong, [4] * 5 + [1] * 5)


@pytest.mark.parametrize(
    ("y", "mus", "message"),
    [
        ([1] * 5 + [nan] * 5, [1], "not determined"),
        ([1] * 9, [1], "each of the 10 nodes"),
        ([1] * 10, [-1], "non-negative"),
    ],
)
def test_an_ill_posed_problem_is_refused(y, mus, message):
    with pytest.raises(ValueError, match=message):
        literal_path(sparse.block_diag([PATH, PATH], format="csr"), y, mus)
