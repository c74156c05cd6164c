import numpy as np
import pytest
from scipy import special

from boundaudit.data.clouds import CLOUDS, cloud_sample
from boundaudit.data.manifolds import MANIFOLDS, expansion
from boundaudit.data.samples import manifold_sample
from boundaudit.data.targets import boundary_target

each_manifold = pytest.mark.parametrize("name", MANIFOLDS)


def quadrature(name):
    """Points and weights that integrate the products of some hundred features exactly."""
    turns = np.arange(256 if name == "circle" else 32) / (256 if name == "circle" else 32)
    if name == "circle":
        return turns[:, None], np.full(256, 1 / 256)
    first, weights = turns, np.full(32, 1 / 32)
    if name == "sphere":
        first, weights = special.roots_sh_legendre(32)
    points = np.stack(np.meshgrid(first, turns, indexing="ij"), axis=-1).reshape(-1, 2)
    return points, np.repeat(weights, 32) / 32


@each_manifold
def test_the_integral_operator_is_diagonal_in_the_features(name):
    kernel, (points, weights) = expansion(name, 100), quadrature(name)
    features = kernel.features(points)
    assert features.T * weights @ features == pytest.approx(np.diag(kernel.eigenvalues), abs=1e-13)


@each_manifold
def test_the_kernel_is_one_on_the_diagonal(name):
    kernel = expansion(name, 400)
    points = np.random.default_rng(0).random((50, kernel.manifold.dimension))
    assert (kernel.features(points) ** 2).sum(axis=1) == pytest.approx(1, abs=1e-12)


def test_the_sphere_obeys_the_addition_theorem():
    kernel, points = expansion("sphere", 400), np.random.default_rng(0).random((20, 2))
    embedded, features = kernel.manifold.embed(points), kernel.features(points)
    weights = [(2 * n + 1) * kernel.eigenvalues[n**2] for n in range(20)]
    legendre = np.polynomial.legendre.legval(embedded @ embedded.T, weights)
    assert features @ features.T == pytest.approx(legendre, abs=1e-12)


@each_manifold
def test_the_eigenvalues_fall_as_the_inverse_square(name):
    eigenvalues = expansion(name, 40_000).eigenvalues
    assert np.log10(eigenvalues[3000] / eigenvalues[30_000]) == pytest.approx(2, abs=0.02)


@each_manifold
@pytest.mark.parametrize("r", [0.1, 0.25, 0.4])
def test_the_target_lies_on_the_boundary_of_the_source_condition(name, r):
    eigenvalues = expansion(name, 4000).eigenvalues
    squares = boundary_target(eigenvalues, r) ** 2
    for level in (1e-4, 1e-5, 1e-6):
        assert squares[eigenvalues < level].sum() == pytest.approx(level ** (2 * r), rel=0.15)


def test_a_longer_sample_begins_with_the_shorter_one_and_its_noise_is_bounded():
    short, long = (
        manifold_sample(np.random.default_rng(0), "torus", n, 3, 0.5) for n in (50, 5000)
    )
    assert np.array_equal(short, long[:50])
    assert 0.49 < np.abs(long[:, -1]).max() <= 0.5


@pytest.mark.parametrize("cloud", CLOUDS)
def test_the_clouds_have_bounded_noise(cloud):
    sample = cloud_sample(np.random.default_rng(0), cloud, 5000, 0.2)
    assert 0.19 < np.abs(sample[:, -1] - sample[:, -2]).max() <= 0.2
