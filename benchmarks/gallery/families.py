"""Random pairs of claims: one that is true and sharp, and the same made false by a few percent.

Each false claim comes with a cell in which it fails, which the search is never shown.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from boundaudit import Chain, InequalityClaim, Law, MeanClaim, Sample, TailClaim, spaces
from boundaudit.claims.bound import Bound
from boundaudit.claims.cells import Cell
from boundaudit.evidence.effort import LISTING
from boundaudit.spaces import integers, reals
from boundaudit.spaces.base import Space

Rng = np.random.Generator
Formula = Callable[..., float]


class Pair(NamedTuple):
    true: Bound
    false: Bound


def _pair(make: Callable[[float], Bound], slip: float, failing: Cell) -> Pair:
    """`make(0)` is the true claim."""
    pair = Pair(make(0), make(slip))
    for claim, status in zip(pair, ("consistent", "refuted"), strict=True):
        found = claim.measure(failing, LISTING).status if claim.in_scope(failing) else "consistent"
        assert found == status, f"{claim.name} is {found} at {failing}"
    return pair


def _inequality(
    name: str, left: Formula, right: Formula, assumes: Formula | None = None, **space: Space
) -> Bound:
    return InequalityClaim(name=name, left=left, right=right, assumes=assumes, space=space)


def near_an_end(rng: Rng, slip: float) -> Pair:
    """u exp(1 − u) ≤ 1, where u is a tiny distance from the upper end of a range."""
    top, scale = 10 ** rng.uniform(0, 6), 10 ** rng.uniform(-7, -3)

    def left(x: float) -> float:
        u = (1 - x / top) / scale
        return u * math.exp(1 - u)

    def make(slip: float) -> Bound:
        return _inequality("near an end", left, lambda: 1 - slip, x=reals(0, top))

    return _pair(make, slip, {"x": top * (1 - scale)})


def vertex(rng: Rng, slip: float) -> Pair:
    """Of the vertices of a box in six to eight dimensions, one fails. A face attains the bound."""
    signs = rng.choice([-1.0, 1.0], rng.integers(6, 9)).tolist()
    names = [f"x{index}" for index in range(len(signs))]

    def make(slip: float) -> Bound:
        def left(**cell: float) -> float:
            least = min(sign * cell[name] for sign, name in zip(signs, names, strict=True))
            return max((1 + slip) * least, -signs[0] * cell["x0"])

        return _inequality("vertex", left, lambda: 1, **dict.fromkeys(names, reals(-1, 1)))

    return _pair(make, slip, dict(zip(names, signs, strict=True)))


def curved_edge(rng: Rng, slip: float) -> Pair:
    """Gradient descent with a step of at most 2/L does not grow. A step function gives no slope."""
    power = rng.uniform(0.5, 2)

    def make(slip: float) -> Bound:
        return _inequality(
            "curved edge",
            lambda step, L, k: abs(1 - step * L**power) ** k > 1 + 1e-9 and 30 < L < 40,
            lambda: 0,
            lambda step, L: step * L**power <= 2 + slip / 100,
            step=reals(1e-8, 1e3, log=True),
            L=reals(1e-3, 1e3, log=True),
            k=integers(1, 50),
        )

    return _pair(make, slip, {"step": (2 + slip / 200) / 35**power, "L": 35.0, "k": 1})


def two_edges(rng: Rng, slip: float) -> Pair:
    """Gradient descent with a long step, on λx²/2. It is tight where both hypotheses are."""
    longest = rng.uniform(1.7, 1.95)
    steps = np.arange(1, 101)
    sharp = steps * (longest - 1) ** (2 * steps)

    def make(slip: float) -> Bound:
        return _inequality(
            "two edges",
            lambda lam, step, k: lam * (1 - step * lam) ** (2 * k),
            lambda L, k: (1 - slip) * (1 + 1e-9) * sharp.max() * L / k,
            lambda L, lam, step: lam <= L and 1 / L <= step <= longest / L,
            L=reals(0.1, 100),
            lam=reals(0, 100),
            step=reals(0, 20),
            k=integers(1, 100),
        )

    return _pair(make, slip, {"L": 1.0, "lam": 1.0, "step": longest, "k": int(sharp.argmax()) + 1})


def last_integers(rng: Rng, slip: float) -> Pair:
    """One integer fails, among the last of a long range."""
    top = int(10 ** rng.uniform(6, 12))
    bad = top - int(rng.integers(50, 1500))

    def make(slip: float) -> Bound:
        return _inequality(
            "last integers",
            lambda n: 1 if n == bad else n % 7 / 10,
            lambda: 1 - slip,
            n=integers(1, top),
        )

    return _pair(make, slip, {"n": bad})


def second_peak(rng: Rng, slip: float) -> Pair:
    """A broad slope nearly attains the bound, and a narrow peak elsewhere passes it."""
    centre = rng.uniform(0.2, 0.45, 3).tolist()

    def left(x: float, y: float, z: float) -> float:
        peak = math.exp(-((math.dist((x, y, z), centre) / 0.035) ** 2))
        return max(peak, 0.98 * math.tanh(0.3 + 30 * (x * y * z) ** 2))

    def make(slip: float) -> Bound:
        box = dict.fromkeys("xyz", reals(0, 1))
        return _inequality("second peak", left, lambda: 1 - slip / 4, **box)

    return _pair(make, slip, dict(zip("xyz", centre, strict=True)))


def beyond_floats(rng: Rng, slip: float) -> Pair:
    """x^p ≤ (p/e)^p exp(x) on an unbounded range. It is tight where both sides overflow."""
    p = rng.uniform(200, 2000)

    def make(slip: float) -> Bound:
        return _inequality(
            "beyond floats",
            lambda x: x**p,
            lambda x: (1 - slip) * math.exp(x + p * math.log(p) - p),
            x=reals(0, math.inf),
        )

    return _pair(make, slip, {"x": p})


def jensen_gap(rng: Rng, slip: float) -> Pair:
    """On [0, 1], E X^k − (E X)^k is greatest for one coin."""
    k = rng.uniform(2, 30)
    p = k ** (-1 / (k - 1))

    def make(slip: float) -> Bound:
        return _inequality(
            "laws: Jensen's gap",
            lambda P: P.expect(lambda x: x**k) - P.mean() ** k,
            lambda: (1 - slip) * (p - p**k),
            P=spaces.laws(0, 1),
        )

    return _pair(make, slip, {"P": Law([0.0, 1.0], [1 - p, p])})


def paley_zygmund(rng: Rng, slip: float) -> Pair:
    """P{Z > θ E Z} ≥ a²/(a² + Var Z), with a = (1 − θ) E Z. An atom at θ E Z attains it."""
    theta = rng.uniform(0.1, 0.9)

    def make(slip: float) -> Bound:
        def probability(P: Law) -> float:
            room = ((1 - theta) * P.mean()) ** 2
            return min((1 + slip) * room / (room + P.var()), 1)

        return TailClaim(
            name="laws: Paley-Zygmund",
            space={"P": spaces.laws(0, 100)},
            assumes=lambda P: P.var() >= P.mean() ** 2,
            sample=lambda P: Sample(P, 1),
            statistic=lambda x: x[:, 0],
            threshold=lambda P: theta * P.mean(),
            probability=probability,
            at_least=True,
        )

    low = theta * (1 - 1e-6)
    p = (1 - low) / (100 - low)
    return _pair(make, slip, {"P": Law([low, 100.0], [1 - p, p])})


def khintchine(rng: Rng, slip: float) -> Pair:
    """E |Σ a ε| ≥ ‖a‖/√2 for fair signs ε. Two equal entries, and no other, attain it."""
    d = int(rng.integers(4, 9))

    def make(slip: float) -> Bound:
        return MeanClaim(
            name="laws: Khintchine",
            space={"a": spaces.vectors(d, -1, 1)},
            sample=lambda: Sample([-1, 1], d),
            statistic=lambda x, a: -np.abs(x @ a),
            bound=lambda a: -(1 + slip) * np.linalg.norm(a) / math.sqrt(2),
        )

    return _pair(make, slip, {"a": np.array([1.0, 1.0] + [0.0] * (d - 2))})


def _lazy_chain(states: int, stay: float) -> Chain:
    return Chain(stay * np.eye(states) + (1 - stay) / states, np.eye(states)[0])


def chain_variance(rng: Rng, slip: float) -> Pair:
    """The variance of a sum of n steps is at most n σ² (1 + λ)/(1 − λ), for λ ≥ 0."""
    states, least = int(rng.integers(3, 6)), rng.uniform(0.3, 0.6)

    def variance(X: Chain, n: int) -> float:
        centred = X.values - X.mean()
        total, moved = n * X.var(), centred
        for lag in range(1, n):
            moved = X.transition @ moved
            total += 2 * (n - lag) * (X.stationary * centred) @ moved
        return total

    def make(slip: float) -> Bound:
        def bound(X: Chain, n: int) -> float:
            return (1 - slip) * n * X.var() * (1 + X.eigenvalues[1]) / (1 - X.eigenvalues[1])

        return _inequality(
            "chains: variance",
            variance,
            bound,
            lambda X: least <= X.eigenvalues[1] <= 0.999,
            X=spaces.markov_chains(states, 0, 1, reversible=True),
            n=integers(1, 200),
        )

    return _pair(make, slip, {"X": _lazy_chain(states, least + 1e-6), "n": 200})


def chain_run(rng: Rng, slip: float) -> Pair:
    """A reversible chain is 1 for n steps with probability at most μ (μ + λ (1 − μ))^(n−1)."""
    states, shortest = int(rng.integers(3, 6)), int(rng.integers(3, 10))

    def make(slip: float) -> Bound:
        def probability(X: Chain, n: int) -> float:
            stay = X.mean() + max(X.eigenvalues[1], 0) * (1 - X.mean())
            return (1 - slip) * X.mean() * stay ** (n - 1)

        return TailClaim(
            name="chains: a run",
            space={
                "X": spaces.markov_chains(states, 0, 1, reversible=True),
                "n": integers(shortest, 30),
            },
            assumes=lambda X: X.eigenvalues[1] <= 0.8 and X.mean() <= 0.8,
            sample=lambda X, n: Sample(X, n),
            statistic=lambda x: x.sum(-1),
            threshold=lambda n: n,
            event=">=",
            probability=probability,
        )

    return _pair(make, slip, {"X": _lazy_chain(states, 0.5), "n": shortest})


def commutator(rng: Rng, slip: float) -> Pair:
    """Böttcher and Wenzel: ‖AB − BA‖ ≤ √2 ‖A‖ ‖B‖ in the Frobenius norm."""
    d, norm = int(rng.integers(3, 7)), np.linalg.norm

    def make(slip: float) -> Bound:
        return _inequality(
            "matrices: commutator",
            lambda A, B: norm(A @ B - B @ A),
            lambda A, B: (1 - slip) * math.sqrt(2) * norm(A) * norm(B),
            A=spaces.matrices(d),
            B=spaces.matrices(d),
        )

    corner = np.outer(np.eye(d)[0], np.eye(d)[1])
    return _pair(make, slip, {"A": corner, "B": corner.T})


def kantorovich(rng: Rng, slip: float) -> Pair:
    """(xᵀMx)(xᵀM⁻¹x) ≤ ‖x‖⁴ (κ + 1)²/(4κ), if the spectrum of M spans a factor κ."""
    d, shift = int(rng.integers(3, 7)), 10 ** rng.uniform(-2, -0.5)
    kappa = (1 + shift) / shift

    def left(A: np.ndarray, x: np.ndarray) -> float:
        M = A + shift * np.eye(d)
        return (x @ M @ x) * (x @ np.linalg.solve(M, x))

    def make(slip: float) -> Bound:
        return _inequality(
            "matrices: Kantorovich",
            left,
            lambda x: (1 - slip) * (x @ x) ** 2 * (kappa + 1) ** 2 / (4 * kappa),
            A=spaces.matrices(d, "psd"),
            x=spaces.vectors(d, norm=1),
        )

    return _pair(make, slip, {"A": np.diag(np.eye(d)[0]), "x": np.eye(d)[:2].sum(0) / 2})


def wirtinger(rng: Rng, slip: float) -> Pair:
    """Σ x² ≤ Σ (Δx)²/(4 sin²(π/(2n + 2))), if x is 0 beyond its ends. Half a sine attains it."""
    n = int(rng.integers(5, 16))
    least = 4 * math.sin(math.pi / (2 * n + 2)) ** 2

    def make(slip: float) -> Bound:
        return _inequality(
            "sequences: Wirtinger",
            lambda x: x @ x,
            lambda x: (1 - slip) * (np.diff(x, prepend=0, append=0) ** 2).sum() / least,
            x=spaces.vectors(n, -1, 1),
        )

    return _pair(make, slip, {"x": np.sin(np.arange(1, n + 1) * math.pi / (n + 1))})


def follow_the_leader(rng: Rng, slip: float) -> Pair:
    """Following the better of two experts has a regret of at most (T + 1)/2."""
    shortest = int(rng.integers(60, 100))

    def regret(L: np.ndarray) -> float:
        leaders = (L.cumsum(0) - L).argmin(1)
        return L[np.arange(len(L)), leaders].sum() - L.sum(0).min()

    def make(slip: float) -> Bound:
        return _inequality(
            "sequences: the leader",
            regret,
            lambda T: (1 - slip) * (T + 1) / 2,
            T=integers(shortest, 101),
            L=spaces.arrays(("T", 2), 0, 1),
        )

    return _pair(make, slip, {"T": 101, "L": np.eye(2)[np.arange(101) % 2]})


# The search was tuned on faults of the first kinds. The others were written afterwards.
NUMERIC = [near_an_end, vertex, curved_edge, two_edges, last_integers, second_peak, beyond_floats]
TUNED = [*NUMERIC, wirtinger]
UNTUNED = [
    *(jensen_gap, paley_zygmund, khintchine, chain_variance, chain_run),
    *(commutator, kantorovich, follow_the_leader),
]


def planted(family: Callable[[Rng, float], Pair], seed: int) -> Pair:
    rng = np.random.default_rng([seed, *family.__name__.encode()])
    return family(rng, rng.uniform(0.01, 0.05))
