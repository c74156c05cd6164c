"""Samples whose entries come from finitely many atoms: independent draws, urns and paths."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
import scipy  # its parts load on first use

from boundaudit.errors import ClaimError
from boundaudit.sources import work
from boundaudit.sources.automata import Automaton
from boundaudit.sources.base import LARGEST, Source
from boundaudit.sources.counted import Counted
from boundaudit.sources.listing import CHUNK, NEGLIGIBLE, Lazy, Limits, Outcomes, Samples, product
from boundaudit.sources.multinomial import multinomial
from boundaudit.sources.records import Batch, leaves, mapped, taken
from boundaudit.sources.unordered import Classes, Counts

LONGEST = 100_000  # draws that are listed by counts: beyond, the probabilities lose digits
MOST_ATOMS = 64  # with more atoms, even a few draws have too many counts to list
MOST_THINNED_ATOMS = 6  # with more, thinning would leave each atom too few of its counts
CACHED = 3000  # rows in a table of counts that is small enough to be kept
FEW_CUTS = 6  # up to so many, comparing with each cut is faster than a binary search
ROUNDING = 1e-9  # added to a logarithm or a root, so that an exact power is not missed
LEAST_FACTORIAL_BITS = 10  # tables of factorials grow by doubling from 2**10, so few are made
# An urn draws by shuffling all its members, unless they pass so many for each draw, plus the rest.
SHUFFLED_PER_DRAW, SHUFFLED_ANYWAY = 20, 200
# Listing an urn keeps what is left of each atom on each path: so many numbers a row, plus the rest.
URN_NUMBERS_PER_ROW, URN_NUMBERS_ANYWAY = 40, 10**5
MOST_COUNTS = 100_000_000  # numbers in one table of drawn counts, which then takes 800 MB
MOST_STATES = 64  # the counts of one path cost the cube of its states
SHORT = 10_000  # a sample of up to so many terms is quick to draw in order
COUNT_COST = 10  # one count takes as long to draw as so many terms

Scale = Callable[[np.ndarray], np.ndarray]  # the value that a variable exceeds with a probability


def cuts(chances: np.ndarray, scale: Scale) -> np.ndarray:
    """Where a variable passes from each choice to the next, along the last axis."""
    # The chance of all later choices is summed from the last, so that a tiny tail keeps its digits.
    later = chances[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return scale(np.minimum(later, 1))


def chosen(chances: np.ndarray, variables: np.ndarray, scale: Scale) -> np.ndarray:
    """The index of the choice that each variable makes, which is the number of cuts below it."""
    edges = cuts(chances, scale)
    if len(edges) > FEW_CUTS:
        return edges.searchsorted(variables)
    passed = np.zeros(variables.shape, np.int8)
    for edge in edges:
        passed += (variables > edge).view(np.int8)
    return passed


class Finite(Source):
    """A subclass turns independent continuous variables into the indices of atoms.

    `counts` has a column for each atom of `support`. These are the atoms as the user gave them,
    whereas `atoms` may merge equal ones and leave out impossible ones.
    """

    origin: object = None  # the user's process or chain

    def __init__(self, atoms: Batch, shape: tuple[int, ...], variables: int) -> None:
        self.atoms, self.shape, self.normals = atoms, shape, variables
        self.support, self.ordered = atoms, math.prod(shape) <= LARGEST
        self.size = math.prod(shape) * sum(x[0:1].size for x in leaves(atoms))

    @abstractmethod
    def indices(self, variables: np.ndarray, scale: Scale) -> np.ndarray:
        """The indices of the atoms of one sample for each row of variables."""

    @cached_property
    def counting_size(self) -> int:
        """About how many numbers are drawn for the counts of one sample."""
        return len(leaves(self.support)[0])

    @abstractmethod
    def _counts(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """A row of counts for each of `count` samples."""

    def counts(self, rng: np.random.Generator, size: int | None = None) -> np.ndarray:
        if not isinstance(rng, np.random.Generator):
            raise ClaimError(f"counts need a generator, as from np.random.default_rng, not {rng!r}")
        if size is None:
            return self._counts(rng, 1)[0]
        atoms = len(leaves(self.support)[0])
        if not isinstance(size, int | np.integer) or not 0 <= size <= MOST_COUNTS // atoms:
            allowed = f"a whole number from 0 to {MOST_COUNTS // atoms:,}, for {atoms:,} atoms"
            raise ClaimError(f"the size of a batch of counts must be {allowed}, not {size!r}")
        table, step = np.empty((size, atoms), np.int64), max(CHUNK // self.counting_size, 1)
        for start in range(0, size, step):
            table[start : start + step] = self._counts(rng, min(step, size - start))
        return table

    def counted(self) -> Source:
        if len(self.shape) > 1 or (length := self.shape[0]) <= SHORT:
            return self
        cost = COUNT_COST * self.counting_size
        if self.ordered and length <= cost:
            return self
        return Counted(self.support, length, self.counts, cost, self.origin)

    def _drawn_indices(self, rng: np.random.Generator, count: int) -> np.ndarray:
        if not self.ordered:
            limit = f"a sample in order holds at most {LARGEST:,} numbers, not {self.shape[0]:,}"
            raise ClaimError(f"{limit}; a longer one has only its counts")
        return self.indices(rng.random((count, self.normals)), lambda tail: 1 - tail)

    def _samples(self, indices: np.ndarray) -> Batch:
        return mapped(lambda x: x.take(indices.reshape(-1, *self.shape), axis=0), self.atoms)

    def draw(self, rng: np.random.Generator, count: int) -> Batch:
        return self._samples(self._drawn_indices(rng, count))

    def from_normals(self, z: np.ndarray) -> Batch:
        return self._samples(self.indices(z, lambda tail: -scipy.special.ndtri(tail)))

    def one_class(self) -> Batch:
        if len(self.shape) > 1 or self.shape[0] == 1 or not self.ordered:
            return self.counted().draw(np.random.default_rng(0), 1)
        (indices,) = self._drawn_indices(np.random.default_rng(0), 1)
        table = np.bincount(indices, minlength=len(leaves(self.atoms)[0]))[None]
        return Classes(self.atoms, Counts(table, self.shape[0], origin=self.origin))[:]

    def boxes(self, tails: np.ndarray) -> tuple[Batch, Batch]:
        def ends(end: Callable[..., np.ndarray]) -> Batch:
            return mapped(
                lambda x: np.broadcast_to(end(x, 0), (1, *self.shape, *x.shape[1:])), self.atoms
            )

        return ends(np.min), ends(np.max)


@lru_cache(maxsize=8)
def _log_factorials(bits: int) -> np.ndarray:
    return scipy.special.gammaln(np.arange(1, 2**bits + 1))


def log_factorials(top: int) -> np.ndarray:
    """log k! for k from 0 to `top`."""
    return _log_factorials(max(top.bit_length(), LEAST_FACTORIAL_BITS))[: top + 1]


def compositions(size: int, ranges: Sequence[np.ndarray], most: int) -> np.ndarray | None:
    """The rows of counts that add up to `size`, with count i in the rising ``ranges[i]``.

    The table grows by a column at a time. The result is None once it has more than `most` rows.
    """
    table, left = np.zeros((1, 0), int), np.array([size])
    for index, values in enumerate(ranges):
        # A row goes on with each count that fits, and that leaves no more than the rest can fill.
        later = sum(int(each[-1]) for each in ranges[index + 1 :])
        first, stop = values.searchsorted(left - later), values.searchsorted(left, "right")
        lengths = stop - first
        total = int(lengths.sum())
        if total > most:
            return None
        old = np.arange(len(left)).repeat(lengths)  # the row that each new row continues
        starts = lengths.cumsum() - lengths
        new = values[np.arange(total) - (starts - first)[old]]
        table, left = np.column_stack([table[old], new]), left[old] - new
        work.spend(table.size + 10 * work.CALL)
    return table


@lru_cache(maxsize=512)
def _all_counts(size: int, atoms: int) -> tuple[np.ndarray, np.ndarray]:
    """Every row of counts, and the logarithm of the number of its arrangements."""
    before = work.spent()
    table = compositions(size, [np.arange(size + 1)] * atoms, CACHED)
    work.spend(before - work.spent())  # or a search would depend on what is in this cache
    assert table is not None
    return table, log_factorials(size)[-1] - log_factorials(size)[table].sum(axis=1)


class Independent(Finite):
    """Independent draws of ``atoms[i]`` with the probability ``weights[i]``."""

    exchangeable = True

    def __init__(self, atoms: Batch, weights: np.ndarray, shape: tuple[int, ...]) -> None:
        possible = weights > 0
        super().__init__(
            atoms if possible.all() else taken(atoms, possible), shape, math.prod(shape)
        )
        self.weights = weights[possible]
        self.support, self.support_weights = atoms, weights

    def _counts(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return multinomial(rng, np.full(count, self.normals), self.support_weights)

    def indices(self, variables: np.ndarray, scale: Scale) -> np.ndarray:
        return chosen(self.weights, variables, scale)

    def outcomes(self, most: int) -> tuple[Lazy, np.ndarray] | None:
        count, length = len(self.weights), self.normals
        if length * math.log(count) > math.log(max(most, count)) + ROUNDING:
            return None
        weights, places = np.ones(1), count ** np.arange(length)[::-1]
        if count > 1:
            for _ in range(length):
                weights = np.outer(weights, self.weights).ravel()
        # The digits of a row's number, in base `count`, are the indices of its atoms.
        return Lazy(lambda rows: self._samples(rows[:, None] // places % count)), weights

    def _likely_counts(self, limits: Limits) -> tuple[np.ndarray, float, int] | None:
        """Each atom but the likeliest takes those counts whose probability reaches `least`.

        The result is the table of counts, a bound on the probability left out, and the stride.
        """
        size, main = self.normals, int(self.weights.argmax())
        every, factorials = np.arange(size + 1), log_factorials(size)
        others = np.delete(self.weights, main)[:, None]
        # The count of each atom is binomial.
        logs = every * np.log(others) + every[::-1] * np.log1p(-others)
        masses = np.exp(logs + (factorials[-1] - factorials - factorials[::-1]))
        ranges, stride = [np.flatnonzero(row >= limits.least) for row in masses], 1
        while limits.thin and math.prod(map(len, ranges)) > limits.rows:
            longest = max(range(len(ranges)), key=lambda index: len(ranges[index]))
            ranges[longest], stride = ranges[longest][::2], 2 * stride
        most = int(min(limits.rows, limits.numbers / len(self.weights)))
        table = compositions(size, [*ranges, every], most) if all(map(len, ranges)) else None
        if table is None or not len(table):
            return None
        # The likeliest atom's column is the last, and goes back to its own place.
        order = [*range(main), len(ranges), *range(main, len(ranges))]
        return table[:, order], masses[masses < limits.least].sum(), stride

    def _by_counts(self, limits: Limits) -> Outcomes | None:
        size, atoms, missing, stride = self.normals, len(self.weights), 0.0, 1
        every = math.comb(size + atoms - 1, atoms - 1)
        if every <= min(CACHED, limits.rows):
            table, ways = _all_counts(size, atoms)
        else:
            # Counts that fit the limit with room to spare are listed down to underflow.
            whole = every <= limits.rows / 4 and not limits.thin
            found = self._likely_counts(limits._replace(least=NEGLIGIBLE) if whole else limits)
            if not found:
                return None
            table, missing, stride = found
            factorials = log_factorials(size)
            ways = factorials[-1] - factorials[table].sum(axis=1)
        masses = np.exp(ways + table @ np.log(self.weights))
        work.spend(4 * table.size)
        if stride > 1:  # the outcomes that are kept take the probability of their neighbours
            total = masses.sum()
            if not total:
                return None
            masses = masses / total
        return Outcomes(Classes(self.atoms, Counts(table, size)), masses, missing, stride)

    def classes(self, limits: Limits) -> Iterator[Outcomes]:
        if len(self.shape) > 1 or not 1 < self.normals <= LONGEST:
            return
        atoms = len(self.weights)
        thin = limits.thin and atoms <= MOST_THINNED_ATOMS
        found = self._by_counts(limits._replace(thin=thin)) if atoms <= MOST_ATOMS else None
        if found:
            yield found
        else:
            # Independent draws are the paths of an automaton with one state.
            moves = np.arange(atoms)[None]
            automaton = Automaton(
                np.ones(1), self.weights[None], np.zeros_like(moves), moves, self.atoms
            )
            yield from automaton.by_sum(self.normals, limits)


class Urn(Finite):
    """Draws without replacement from a population, which holds ``atoms[i]`` so many `times`."""

    exchangeable = True

    def __init__(self, atoms: Batch, times: np.ndarray, shape: tuple[int, ...]) -> None:
        super().__init__(atoms, shape, int(times.sum()))
        self.times, self.draws = times, math.prod(shape)

    def _counts(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return rng.multivariate_hypergeometric(self.times, self.draws, count)

    @cached_property
    def population(self) -> np.ndarray:
        return np.arange(len(self.times)).repeat(self.times)

    def indices(self, variables: np.ndarray, scale: Scale) -> np.ndarray:
        return self.population[variables.argsort(axis=1)[:, : self.draws]]

    def draw(self, rng: np.random.Generator, count: int) -> Batch:
        if self.normals <= SHUFFLED_PER_DRAW * self.draws + SHUFFLED_ANYWAY:
            return super().draw(rng, count)
        rows = [rng.choice(self.normals, self.draws, replace=False) for _ in range(count)]
        return self._samples(self.population[np.array(rows)])

    def outcomes(self, most: int) -> tuple[Lazy, np.ndarray] | None:
        left, paths, weights = self.times[None], np.zeros((1, 0), int), np.ones(1)
        most_numbers = URN_NUMBERS_PER_ROW * most + URN_NUMBERS_ANYWAY
        for drawn in range(self.draws):
            old, atom = left.nonzero()
            if len(old) > most or len(old) * len(self.times) > most_numbers:
                return None
            weights = weights[old] * left[old, atom] / (self.normals - drawn)
            left, paths = left[old], np.column_stack([paths[old], atom])
            left[np.arange(len(old)), atom] -= 1
            work.spend(left.size + 10 * work.CALL)
        return Lazy(lambda rows: self._samples(paths[rows])), weights

    def classes(self, limits: Limits) -> Iterator[Outcomes]:
        if (
            len(self.shape) > 1
            or self.draws < 2
            or self.normals > LONGEST
            or len(self.times) > MOST_ATOMS
        ):
            return
        # The hypergeometric probabilities below need four arrays of the table's size.
        most = int(min(limits.rows, limits.numbers / len(self.times) / 4))
        table = compositions(self.draws, [np.arange(times + 1) for times in self.times], most)
        if table is not None:
            logs = log_factorials(self.normals)
            ways = (logs[self.times] - logs[table] - logs[self.times - table]).sum(axis=1)
            total = logs[-1] - logs[self.draws] - logs[self.normals - self.draws]
            yield Outcomes(Classes(self.atoms, Counts(table, self.draws)), np.exp(ways - total))


class Paths(Finite):
    """Independent paths of an automaton along the last axis.

    `origin` is the user's object. `counting` has the same paths, but emits the atoms of the
    `support`, where those differ.
    """

    def __init__(
        self,
        automaton: Automaton,
        shape: tuple[int, ...],
        origin: object = None,
        counting: Automaton | None = None,
    ) -> None:
        # A path takes one variable for its first state, and one for each move.
        super().__init__(automaton.atoms, shape, math.prod(shape[:-1]) * (shape[-1] + 1))
        self.automaton, self.origin, self.counting = automaton, origin, counting or automaton
        self.support = self.counting.atoms

    @cached_property
    def counting_size(self) -> int:
        if len(self.counting.initial) > MOST_STATES:
            return self.normals
        return math.prod(self.shape[:-1]) * self.counting.counting_size(self.shape[-1])

    def _counts(self, rng: np.random.Generator, count: int) -> np.ndarray:
        copies, steps = math.prod(self.shape[:-1]), self.shape[-1]
        if (states := len(self.counting.initial)) <= MOST_STATES:
            return (
                self.counting.counts(rng, steps, count * copies).reshape(count, copies, -1).sum(1)
            )
        if not self.ordered:
            limit = f"counts of more than {LARGEST:,} terms need at most {MOST_STATES} states"
            raise ClaimError(
                f"{limit}, not {states:,}. A Process of k symbols has k^m; Blocks has no limit"
            )
        paths = self if self.counting is self.automaton else Paths(self.counting, self.shape)
        rows, atoms = (
            paths._drawn_indices(rng, count).reshape(count, -1),
            len(leaves(self.support)[0]),
        )
        return np.array([np.bincount(row, minlength=atoms) for row in rows])

    def indices(self, variables: np.ndarray, scale: Scale) -> np.ndarray:
        machine, rows = self.automaton, variables.reshape(-1, self.shape[-1] + 1).T.copy()
        state = chosen(machine.initial, rows[0], scale).astype(np.intp)
        edges, moves = cuts(machine.chances, scale).T.copy(), machine.chances.shape[1]
        following = machine.following.ravel()
        path = np.empty((len(rows) - 1, rows.shape[1]), np.intp)
        # A move's number is its place in the flattened tables: state × moves + the cuts passed.
        for move, row in zip(path, rows[1:], strict=True):
            np.multiply(state, moves, out=move)
            for edge in edges:
                move += row > edge[state]
            state = following[move]
        work.spend(len(path) * (2 + len(edges)) * work.CALL)
        return machine.emitted.ravel()[path.T]

    def outcomes(self, most: int) -> tuple[Samples, np.ndarray] | None:
        copies = math.prod(self.shape[:-1])
        found = self.automaton.paths(self.shape[-1], int(most ** (1 / copies) + ROUNDING))
        if not found:
            return None
        return product([Outcomes(*found)] * copies, self._side_by_side)[:2]

    def _side_by_side(self, paths: list[Batch]) -> Batch:
        return self._samples(np.stack(list(map(np.asarray, paths)), 1))

    def classes(self, limits: Limits) -> Iterator[Outcomes]:
        steps = self.shape[-1]
        if len(self.shape) == 1 and steps > 1:
            yield from self.automaton.by_sum(steps, limits, self.origin)
            yield from self.automaton.by_counts(steps, limits, self.origin)
