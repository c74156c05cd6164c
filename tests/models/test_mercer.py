import numpy as np
import pytest

from boundaudit.data.condensed import condensed_moments
from boundaudit.data.samples import manifold_sample
from boundaudit.models.mercer import Penalty
from boundaudit.papers.wang2017.setting import Setting, sample_fits, target


def test_the_reference_fit_on_the_circle():
    """The cosh kernel's H_K, spanned by K at three points and the target: a Gram matrix does."""
    c, mu = np.tanh(np.pi) / np.pi, 0.1
    x, y = np.array([0, np.pi / 2, np.pi]), np.array([1.0, 0, -1])
    kernel = np.cosh(np.pi - np.abs(x[:, None] - x)) / np.cosh(np.pi)
    values = np.sqrt(c) * np.cos(x)
    gram = np.block([[kernel, values[:, None]], [values, 1]])
    coordinates = np.linalg.cholesky(gram)
    features, truth = coordinates[:3], coordinates[3]

    path = Penalty(np.ones(4)).sample_path(features.T @ features / 3)
    ((fit,),) = path.solve([y @ features / 3], [[mu]])
    population = (c / 2) / (c / 2 + mu) * truth
    assert fit == pytest.approx(0.8239042560533 * (features[0] - features[2]), abs=1e-12)
    errors = [population - truth, fit - population, fit - truth]
    expected = [0.3867549941717, 0.691719267558, 0.6201885040927]
    assert np.linalg.norm(errors, axis=1) == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("operator", ["identity", "gradient", "graph"])
@pytest.mark.parametrize("manifold", ["circle", "sphere", "torus"])
def test_every_fit_agrees_with_a_stacked_least_squares_problem(manifold, operator):
    setting = Setting(manifold, 40, operator, ambient=0.5, weight=3, unlabelled=50)
    sample = manifold_sample(np.random.default_rng(0), manifold, 1300, 0, 0.5)
    features = setting.kernel.features(sample[:, :-1])
    labels = features @ target(setting.kernel, 0.25) + sample[:, -1]
    matrix = setting.penalty.matrix
    root = np.linalg.cholesky(np.diag(matrix) if matrix.ndim == 1 else matrix).T
    mus = {size: [[1e-4, 1]] for size in (7, 512, 1300)}
    for size, _, (fits,) in sample_fits([setting], sample, [0.25], mus):
        for mu, fit in zip([1e-4, 1], fits, strict=True):
            design = np.vstack([features[:size], np.sqrt(size * mu) * root])
            dense = np.linalg.lstsq(design, np.append(labels[:size], 0 * fit))[0]
            assert fit == pytest.approx(dense, abs=1e-9)
    assert setting.penalty.commutes_with(setting.kernel.eigenvalues) == (operator != "graph")
    assert setting.penalty.b2**2 == pytest.approx(0.5 if operator == "identity" else 3.5)


@pytest.mark.parametrize("features", [5, 9, 41, 230])
@pytest.mark.parametrize("manifold", ["circle", "sphere", "torus"])
def test_a_condensed_sample_has_the_moments_of_its_points(manifold, features):
    kernel = Setting(manifold, features).kernel
    sample = manifold_sample(np.random.default_rng(features), manifold, 7000, 3, 0.5)
    points, noise, sizes = sample[:, :-1], sample[:, -1], [1, 1024, 2048, 7000]
    for size, (gram, pull) in zip(
        sizes, condensed_moments(kernel, points, noise, sizes), strict=True
    ):
        rows = kernel.features(points[:size])
        scale = np.sqrt(kernel.eigenvalues)
        assert np.abs((gram - rows.T @ rows / size) / np.outer(scale, scale)).max() < 1e-11
        assert np.abs((pull - noise[:size].astype(float) @ rows / size) / scale).max() < 1e-11
    ((alone, _),) = condensed_moments(kernel, points, noise, sizes[-1:])
    assert np.array_equal(alone, gram)


@pytest.mark.parametrize(("side", "rank"), [(1, 3), (250, 50), (250, 400)])
def test_a_path_agrees_with_dense_solves_and_each_solution_stands_alone(side, rank):
    rng = np.random.default_rng(rank)
    rows, root = rng.normal(size=(rank, side)), rng.normal(size=(side, side))
    gram, penalty = rows.T @ rows / rank, np.eye(side) + root @ root.T / side
    rights, mus = rng.random((2, side)), np.geomspace(1e-5, 1, 120).reshape(2, 60)
    fits = (path := Penalty(penalty).sample_path(gram)).solve(rights, mus)
    for i, j in [(0, 0), (0, 59), (1, 0), (1, 59)]:
        dense = np.linalg.solve(gram + mus[i, j] * penalty, rights[i])
        assert fits[i, j] == pytest.approx(dense, rel=1e-6)
    assert np.array_equal(path.solve(rights[:1], [[mus[0, 0]]])[0, 0], fits[0, 0])
