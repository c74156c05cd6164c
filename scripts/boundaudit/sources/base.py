"""What the methods of evidence know of a source."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import scipy  # its parts load on first use
from numpy.typing import ArrayLike

from boundaudit.errors import ClaimError, UndefinedError
from boundaudit.sources import work
from boundaudit.sources.checked import checked
from boundaudit.sources.listing import (
    Limits,
    Outcomes,
    Samples,
    evaluated,
    looped,
    on_classes,
)
from boundaudit.sources.notation import as_json
from boundaudit.sources.records import Batch, leaves, mapped, taken

SURPRISE = 1e-10  # the level at which draws prove a mistake in a source or in a claim
TOTAL_ERROR = 1e-9  # by rounding, the probabilities of all outcomes may miss 1 by this much
LEFT_OUT = 1e-280  # a mean counts as exact if only underflow kept outcomes out of the listing
# A user's source is checked on so many draws, if its outcomes are few enough to compare quickly.
CHECKED_DRAWS, MOST_CHECKED_OUTCOMES = 2000, 5000
DECIMALS = 9  # samples that agree to so many decimals differ only by rounding
LARGEST = 10_000_000  # draws in a sample that is held in order
MOST_COUNTED = 10**15  # draws in a sample of atoms: floats hold every count up to 9e15 exactly
MOST_LOOPED = 20_000  # outcomes for a function of one sample, which needs a slow loop in Python


def contradicts(
    count: int | np.ndarray, trials: int, least: ArrayLike, most: ArrayLike
) -> np.ndarray:
    """Whether `count` events in so many trials rule out every probability in [least, most]."""
    too_many = scipy.special.bdtrc(count - 1, trials, np.clip(most, 0, 1)) < SURPRISE
    too_few = scipy.special.bdtr(count, trials, np.clip(least, 0, 1)) < SURPRISE
    return too_many | too_few


def _as_texts(batch: Batch, count: int) -> list[str]:
    """A text for each of the batch's samples, which is the same for equal samples."""

    def rounded(array: np.ndarray) -> np.ndarray:
        return array.astype(float).round(DECIMALS) + 0.0  # adding 0 turns −0 into 0

    return [repr(as_json(mapped(rounded, taken(batch, [index])))) for index in range(count)]


class Source(ABC):
    """Random data with a known law. A subclass must `draw`, and may give its `outcomes`.

    A *batch* is an array with a sample along its first axis for each outcome, or a record or a
    dict of such arrays.
    """

    exchangeable = False  # whether all orders of a class of outcomes are equally likely
    ordered = True  # whether a sample is short enough to be drawn term by term

    @property
    def built_in(self) -> bool:
        return type(self).__module__.startswith(__package__)

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int) -> Batch:
        """A batch of `count` independent samples."""

    def counts(self, rng: np.random.Generator, size: int | None = None) -> np.ndarray:
        """How often each atom occurs in one sample. With `size`, a row for each of so many."""
        raise ClaimError("counts need one law on finitely many atoms, or a process of such a law")

    def counted(self) -> "Source":
        """The same samples without their order, if those are cheaper to draw."""
        return self

    def outcomes(self, most: int) -> tuple[Samples, np.ndarray] | None:
        """A batch of all samples, and their probabilities; None if they are more than `most`."""
        return None

    def classes(self, limits: Limits) -> Iterator[Outcomes]:
        """Listings that join the outcomes with the same sum, or the same counts; shortest first."""
        return iter(())

    def one_class(self) -> Batch:
        """A batch of one outcome, with no order wherever the `classes` would have none."""
        return self.draw(np.random.default_rng(0), 1)

    @cached_property
    def size(self) -> int:
        """How many numbers one sample holds."""
        batch = self.draw(np.random.default_rng(0), 1)
        return max(sum(np.size(x) for x in leaves(batch)), 1)

    @cached_property
    def cost(self) -> int:
        """How many plain random numbers take as long to draw as one sample."""
        return self.size

    @cached_property
    def normals(self) -> int:
        """How many standard normals `from_normals` needs for a sample; 0 if it is not available."""
        return 0

    def from_normals(self, z: np.ndarray) -> Batch:
        """A sample for each row of standard normals. Its law may be only approximately right."""
        raise NotImplementedError

    def exactly_from_normals(self, z: np.ndarray) -> tuple[Batch, np.ndarray]:
        """`from_normals` with no approximation, and which of the samples can be trusted."""
        return self.from_normals(z), np.ones(len(z), bool)

    def boxes(self, tails: np.ndarray) -> tuple[Batch, Batch] | None:
        """Batches of lower and upper ends.

        A sample lies outside box i with a probability of at most ``tails[i]``.
        """
        return None

    def sequences(self, limits: Limits) -> Outcomes | None:
        """The listing in which each outcome is one sample, or None if it passes the limits."""
        most = int(min(limits.rows, max(limits.numbers // self.size, 1)))
        given = self.outcomes(most)
        if given is None:
            return None
        weights = np.asarray(given[1], float)
        if weights.ndim != 1 or not (weights.min() >= 0 and abs(weights.sum() - 1) < TOTAL_ERROR):
            raise ClaimError(
                f"the outcomes of {type(self).__name__} need probabilities that add up to 1"
            )
        work.spend(4 * len(weights) * self.size)
        samples = np.asarray(given[0]) if isinstance(given[0], list) else given[0]
        return Outcomes(samples, weights)

    def verify(self) -> None:
        """Raise if the source disagrees with itself: here, if its draws contradict its outcomes."""
        listed = None if self.built_in else self.sequences(Limits(MOST_CHECKED_OUTCOMES))
        if not listed:
            return
        drawn = self.draw(np.random.default_rng(0), CHECKED_DRAWS)
        count = len(listed.weights)
        texts = _as_texts(listed.batch(np.arange(count)), count) + _as_texts(drawn, CHECKED_DRAWS)
        distinct, which = np.unique(texts, return_inverse=True)
        chances = np.bincount(which[:count], listed.weights, minlength=len(distinct))
        times_drawn = np.bincount(which[count:], minlength=len(distinct))
        if contradicts(times_drawn, CHECKED_DRAWS, chances, chances).any():
            raise ClaimError(f"the draws of {type(self).__name__} contradict its outcomes")

    def expect(self, statistic: Callable[[Any], ArrayLike]) -> Any:
        """The exact mean of a function of the sample, written as a claim's statistic is."""

        def evaluate(batch: Batch) -> np.ndarray:
            count, batch = len(leaves(batch)[0]), mapped(checked, batch)
            values = looped(statistic, batch) if hasattr(statistic, "each") else statistic(batch)
            array = np.asarray(values, float)
            if array.shape[:1] != (count,):
                problem = f"returned shape {array.shape} for {count} samples"
                raise ClaimError(
                    f"the function in `expect` {problem}; write x.mean(-1), or use @each"
                )
            return np.moveaxis(array, 0, -1)

        if not self.ordered:
            raise UndefinedError("the sample is too long for `expect` to list")
        limits = Limits(MOST_LOOPED) if hasattr(statistic, "each") else Limits()
        for outcomes in self.classes(limits):
            values = on_classes(outcomes, evaluate) if outcomes.missing < LEFT_OUT else None
            if values is not None:
                return values @ outcomes.weights
        if listed := self.sequences(limits):
            return evaluated(listed, evaluate, self.size) @ listed.weights
        raise UndefinedError("the sample has too many outcomes for `expect` to list")
