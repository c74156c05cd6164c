"""Draw the samples of one exact manifold, fit algorithm (2) over its grid, and measure it."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from boundaudit.data.processes import effective_size
from boundaudit.data.samples import manifold_sample
from boundaudit.papers.wang2017.setting import Setting, sample_fits, schedule_power, target
from boundaudit.pipeline.files import Arrays, Inputs, Rows, Study, key
from boundaudit.seeds import stream


class Choice(NamedTuple):
    """A value of μ: one of the ``grid``, or ``prefactor`` · size^(−p) on a schedule.

    A schedule counts the effective sample size, unless it is marked as ignoring the dependence.
    """

    schedule: str
    prefactor: float
    mu: float


def settings_of(study: Study) -> list[Setting]:
    return [
        Setting(
            study.manifold, study.features, name, study.ambient, study.weight, nodes, study.seed
        )
        for name in study.operators
        for nodes in (study.unlabelled if name == "graph" else [0])
    ]


def choices(study: Study, size: int, dependence: int, r: float) -> list[Choice]:
    counts = {"": effective_size(size, dependence)} | ({"_ignoring": size} if dependence else {})
    return [Choice("grid", mu, mu) for mu in study.mu] + [
        Choice(name + suffix, prefactor, prefactor * count ** -schedule_power(name, r))
        for name in ("paper", "capacity")
        for suffix, count in counts.items()
        for prefactor in study.prefactors
    ]


def _cell(setting: Setting, r: float, m: int, size: int) -> dict[str, Any]:
    cell = {"operator": setting.operator, "unlabelled": setting.unlabelled, "smoothness": r}
    return cell | {"dependence": m, "size": size}


def sample(study: Study, _: Inputs) -> Arrays:
    """Each smaller size is the start of the largest."""
    for m, run in itertools.product(study.dependence, range(study.replicates)):
        rng = stream(study.seed, study.study, study.manifold, m, run)
        yield key(m, run), manifold_sample(rng, study.manifold, study.size, m, study.noise)


def fit(study: Study, inputs: Inputs) -> Arrays:
    """The coordinates of f_μ and of each replicate's f_{z,μ}, with a row for each of `choices`."""
    settings, (samples,), smoothness = settings_of(study), inputs.arrays, study.smoothness
    for m in study.dependence:
        mus = {
            size: [[choice.mu for choice in choices(study, size, m, r)] for r in smoothness]
            for size in study.sizes
        }
        for setting, size in itertools.product(settings, study.sizes):
            for r, row in zip(smoothness, mus[size], strict=True):
                yield key(*_cell(setting, r, m, size).values()), setting.population(r, row)
        for run in range(study.replicates):
            for size, setting, fits in sample_fits(settings, samples[key(m, run)], smoothness, mus):
                for r, rows in zip(smoothness, fits, strict=True):
                    yield key(*_cell(setting, r, m, size).values(), run), rows


def _norms(eigenvalues: np.ndarray, **differences: np.ndarray) -> Rows:
    """For each row of the differences, their norms in H_K and in L²."""
    norms = {
        name + suffix: np.sqrt(np.einsum("ij,ij->i", rows * weights, rows)).tolist()
        for name, rows in differences.items()
        for suffix, weights in [("", 1), ("_l2", eigenvalues)]
    }
    return (dict(zip(norms, row, strict=True)) for row in zip(*norms.values(), strict=True))


def errors(study: Study, inputs: Inputs) -> Rows:
    """A row for each fit, with its approximation, sample and total error."""
    r, (fits,) = float(study.r), inputs.arrays
    for setting, m, size in itertools.product(settings_of(study), study.dependence, study.sizes):
        plan, f = choices(study, size, m, r), target(setting.kernel, r)
        cell = _cell(setting, r, m, size)
        limit = fits[key(*cell.values())]
        labels = [{"manifold": study.manifold, **cell, **choice._asdict()} for choice in plan]
        for run in range(study.replicates):
            fitted = fits[key(*cell.values(), run)]
            parts = {"approximation": limit - f, "sample": fitted - limit, "total": fitted - f}
            for label, norms in zip(
                labels, _norms(setting.kernel.eigenvalues, **parts), strict=True
            ):
                yield {**label, "replicate": run, **norms}


def population(study: Study, _: Inputs) -> Rows:
    """The error of (3) for T ∝ I. It needs no sample, so it can afford a far longer expansion."""
    for manifold, r in itertools.product(study.manifolds, study.smoothness):
        setting = Setting(manifold, study.population_features, ambient=study.ambient)
        differences = setting.population(r, study.population_mu) - target(setting.kernel, r)
        norms = _norms(setting.kernel.eigenvalues, approximation=differences)
        for mu, row in zip(study.population_mu, norms, strict=True):
            yield {"manifold": manifold, "smoothness": r, "mu": mu, **row}
