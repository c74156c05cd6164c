"""Several independent sources side by side."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from boundaudit.sources.base import Source
from boundaudit.sources.listing import Join, Limits, Outcomes, Samples, product
from boundaudit.sources.records import Batch

FEWEST_ROWS = 16  # a part is not thinned below this, or its listing would say too little
MOST_CLASSES = 2**21  # of all parts together, whose probabilities then take 16 MB


class Joint(Source):
    """The `parts` are independent. `join` takes a batch from each part, and makes one batch."""

    def __init__(self, parts: Sequence[Source], join: Join) -> None:
        self.parts, self.join = parts, join
        self.size = sum(part.size for part in parts)
        self.exchangeable = all(part.exchangeable for part in parts)
        self.ordered = all(part.ordered for part in parts)
        self.cost = sum(part.cost for part in parts)

    def counted(self) -> Source:
        parts = [part.counted() for part in self.parts]
        return self if parts == list(self.parts) else Joint(parts, self.join)

    def draw(self, rng: np.random.Generator, count: int) -> Batch:
        return self.join([part.draw(rng, count) for part in self.parts])

    def outcomes(self, most: int) -> tuple[Samples, np.ndarray] | None:
        found = []
        for part in self.parts:
            listed = part.sequences(Limits(most, math.inf))
            if not listed or len(listed.weights) > most:
                return None
            most //= len(listed.weights)  # what is left for the later parts
            found.append(listed)
        return product(found, self.join)[:2]

    def classes(self, limits: Limits) -> Iterator[Outcomes]:
        """A part that has no classes, such as a single draw, is listed in full."""
        most = limits.rows
        if limits.thin:
            rows = max(round(limits.rows ** (1 / len(self.parts))), FEWEST_ROWS)
            limits, most = limits._replace(rows=rows), rows ** len(self.parts)
        shortest = [next(iter(part.classes(limits)), None) for part in self.parts]
        if not any(shortest):
            return
        found = [
            own or part.sequences(limits) for own, part in zip(shortest, self.parts, strict=True)
        ]
        if not all(found):
            return
        listings = list(filter(None, found))
        if math.prod(len(each.weights) for each in listings) <= min(most, MOST_CLASSES):
            yield product(listings, self.join)

    def one_class(self) -> Batch:
        return self.join([part.one_class() for part in self.parts])

    @cached_property
    def normals(self) -> int:
        counts = [part.normals for part in self.parts]
        return sum(counts) if all(counts) else 0

    def _shares(self, z: np.ndarray) -> Iterator[tuple[Source, np.ndarray]]:
        """Each part, with its own columns of the normals."""
        edges = np.cumsum([part.normals for part in self.parts])[:-1]
        return zip(self.parts, np.split(z, edges, axis=1), strict=True)

    def from_normals(self, z: np.ndarray) -> Batch:
        return self.join([part.from_normals(own) for part, own in self._shares(z)])

    def exactly_from_normals(self, z: np.ndarray) -> tuple[Batch, np.ndarray]:
        pairs = [part.exactly_from_normals(own) for part, own in self._shares(z)]
        return self.join([x for x, _ in pairs]), np.all([good for _, good in pairs], axis=0)

    def boxes(self, tails: np.ndarray) -> tuple[Batch, Batch] | None:
        found = [part.boxes(tails / len(self.parts)) for part in self.parts]
        if not all(found):
            return None
        lows, highs = zip(*filter(None, found), strict=True)
        return self.join(list(lows)), self.join(list(highs))

    def verify(self) -> None:
        for part in self.parts:
            part.verify()
