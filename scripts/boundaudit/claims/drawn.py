"""A bound on a random statistic: where its values come from, and whether they can be trusted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from boundaudit.claims.base import check_count
from boundaudit.claims.bound import Bound
from boundaudit.claims.calls import Function
from boundaudit.claims.cells import Cell, distinct
from boundaudit.errors import ClaimError, suggestion
from boundaudit.evidence.batches import share_a_draw
from boundaudit.evidence.counting import NEEDS_ORDER
from boundaudit.evidence.effort import Effort
from boundaudit.evidence.findings import Finding
from boundaudit.evidence.questions import BATCH, PILOT_NUMBERS, Statistic
from boundaudit.evidence.rounding import NudgedGenerator, nudged
from boundaudit.experiments.runs import Runs, check_runs
from boundaudit.sources import work
from boundaudit.sources.base import Source
from boundaudit.sources.checked import checked
from boundaudit.sources.joint import Joint
from boundaudit.sources.listing import CHUNK, looped
from boundaudit.sources.records import Batch, leaves, mapped
from boundaudit.sources.stand_ins import MixesSamples, Unsupported
from boundaudit.sources.unordered import Unordered, outcomes_at

FEWEST_BATCHES = 8
# Stored runs cannot be repeated with other rounding. Against a bound of 0, values below this may
# be what a cancellation leaves.
RESIDUE = 1e-10
USE_AN_AXIS = "Reduce along axis=-1, as in x.mean(-1)"


def _largest_number(batch: Batch) -> float:
    arrays = (x.data if isinstance(x, Unordered) else x for x in leaves(batch))
    return max((np.abs(x).max() for x in arrays if x.dtype.kind in "iuf"), default=0)


@dataclass(frozen=True, kw_only=True)
class Drawn(Bound):
    """Give either `sample` and `statistic`, or `simulate`, or `runs`.

    Parameters
    ----------
    sample : function that returns a `Sample`, or a dict of independent ones
    statistic : function of ``x``, which has a sample along its first axis for each outcome
        Returns a number for each. It names the samples of a dict by their keys.
    simulate : ``(rng, trials, **cell)``, giving ``trials`` independent draws of the statistic
    runs : what ``experiment.runs(measure)`` returns
        Its replicates are the draws, and its cells are joined with those of the `grid`.
    trials : int
        Draws in each cell that has no exact answer.
    """

    sample: Callable[..., Any] | None = None
    statistic: Callable[..., Any] | None = None
    simulate: Callable[..., Any] | None = None
    runs: Runs | None = None
    trials: int = 20_000

    def validate(self) -> None:
        check_count("trials", self.trials)
        given = [key for key in ("sample", "statistic", "simulate") if getattr(self, key)]
        if self.runs is not None:
            others = ["sample", "statistic", "simulate", "exact", "cases"]
            if list(self.space or ()) != [self.solve_for]:  # a constant changes no run
                others.append("space")
            check_runs(self.runs, [key for key in others if getattr(self, key, None)])
        elif given not in (["sample", "statistic"], ["simulate"]) and (
            given or "exact" not in self.calls
        ):
            raise ClaimError("give either sample and statistic, or simulate, or runs")
        super().validate()
        if self.sample and self.parameters and not self._sample_names(self.calls["statistic"]):
            if "x" in self.parameters:
                raise ClaimError("x is the name of the sample; give the parameter another")
            raise ClaimError("statistic must name x, the samples")

    @cached_property
    def rows(self) -> list[Cell]:
        own = super().rows
        return distinct(self.runs.joined(own or [{}])) if self.runs else own

    def replicates(self, cell: Cell) -> np.ndarray:
        """The draws that the claim's `runs` hold for the cell."""
        assert self.runs
        return self.runs.at(cell)[None]

    def _sample_names(self, function: Function) -> list[str]:
        """What a function names that is no parameter: x, or else the keys of a dict of samples."""
        named = dict.fromkeys(["x"] * function.takes("x") + function.required)
        return [name for name in named if name not in self.parameters]

    @cached_property
    def readers(self) -> dict[str, list[str]]:
        """The functions of the sample, each with the samples that it names."""
        keys = [
            key for key in ("statistic", "threshold", "also") if self.sample and key in self.calls
        ]
        named = {key: self._sample_names(self.calls[key]) for key in keys}
        return {key: names for key, names in named.items() if names or key == "also"}

    def lent(self, function: Function) -> Cell:
        return dict.fromkeys(self.readers.get(function.key, ()), "…")

    def source(self, cell: Cell) -> Source:
        sample = self.calls["sample"]
        given = sample(cell)
        parts = given if isinstance(given, Mapping) else {"x": given}
        if not parts or not all(isinstance(part, Source) for part in parts.values()):
            raise sample.mistake(cell, f"returned {given!r}, not a Sample or a dict of them")
        for key, names in self.readers.items():
            for name in (name for name in names if name not in parts):
                problem = f"names {name!r}, which is no parameter and no sample"
                raise self.calls[key].mistake(
                    cell, f"{problem}; {suggestion(name, [*parts, *cell])}"
                )
        for part in (part for part in parts.values() if not part.built_in):
            try:
                shapes = [x.shape[:1] for x in leaves(part.draw(np.random.default_rng(0), 3))]
            except Exception as error:
                shapes = [f"{type(error).__name__}: {error}"]
            if set(shapes) != {(3,)}:
                problem = "gives a source whose draw(rng, 3) must return arrays of length 3"
                raise sample.mistake(cell, f"{problem}, and gave {shapes[0]}")
        if given is not parts and given.built_in:
            return given
        return Joint(list(parts.values()), lambda batches: dict(zip(parts, batches, strict=True)))

    def read(self, key: str, cell: Cell, batch: Any) -> Any:
        """What a function of the sample returns for a batch, of which it gets its own copy."""

        def call(own: Any) -> Any:
            samples = own if isinstance(own, dict) else {"x": own}
            named = {
                name: mapped(lambda x: checked(x.copy()), samples[name])
                for name in self.readers[key]
            }
            return self.calls[key](cell, **named)

        if not self.calls[key].each:
            return call(batch)
        work.spend(len(leaves(batch)[0]) * 20 * work.CALL)
        return looped(call, batch)

    def evaluate(self, cell: Cell, batch: Any) -> np.ndarray:
        """A row for each of the `readers`, in the coarsest of their types."""
        count, rows = len(leaves(batch)[0]), list[np.ndarray]()
        for key in self.readers:
            try:
                row = self.read(key, cell, batch)
                if rows and not isinstance(row, list) and not np.ndim(row):
                    row = np.full(count, row)
                rows.append(self.calls[key].as_draws(cell, row, count))
            except MixesSamples:
                raise self.calls[key].mistake(cell, f"mixes the samples. {USE_AN_AXIS}") from None
            except Unsupported:
                # A listing goes on to real samples, so nobody would read its cell, which is slow
                # to put in words.
                drawn = any(isinstance(x, Unordered) and x.counts.drawn for x in leaves(batch))
                raise self.calls[key].mistake(cell if drawn else {}, NEEDS_ORDER) from None
        if len(rows) == 1:
            return rows[0][None]
        return np.array(rows, min((row.dtype for row in rows), key=lambda dtype: dtype.itemsize))

    def simulated(
        self, cell: Cell, rng: np.random.Generator, count: int, effort: Effort
    ) -> np.ndarray:
        """Draws from `simulate`. In a test its calls must agree with each other."""
        simulate, parts = self.calls["simulate"], []
        batch = min(BATCH, max(count // FEWEST_BATCHES, 1)) if effort.trials else BATCH
        for start in range(0, count, batch):
            size = min(batch, count - start)
            parts.append(simulate.as_draws(cell, simulate(cell, rng, size), size).copy())
            effort.drew(size)
        values = np.concatenate(parts)
        table = values[: count // batch * batch].reshape(-1, batch)
        if (
            not effort.pilot
            and len(table) >= FEWEST_BATCHES
            and share_a_draw(table, self.cut(cell))
        ):
            problem = "gives draws that are not independent: its calls differ far beyond chance"
            advice = "Draw all that is random, such as a design, anew for each trial"
            raise simulate.mistake(cell, f"{problem}. {advice}")
        return values[None]

    def cut(self, cell: Cell) -> float:
        """The value of the statistic that the claim is about."""
        raise NotImplementedError

    def statistic_in(self, cell: Cell) -> Statistic:
        return Statistic(
            partial(self.source, cell) if self.sample else None,
            partial(self.evaluate, cell),
            partial(self.simulated, cell) if self.simulate else None,
            self.runs.experiment.replicates if self.runs else self.trials,
            any(self.calls[key].each for key in self.readers),
            partial(self.replicates, cell) if self.runs else None,
        )

    def _vet_runs(self, runs: Runs, found: Finding) -> Finding:
        if found.status != "refuted":
            return found
        runs.check_random(found.cell)
        residues = self.cut(found.cell) == 0 and np.abs(runs.at(found.cell)).max() < RESIDUE
        return found.open("rounding") if residues else found

    def vet(self, found: Finding) -> Finding:
        """A source must agree with itself, and a sample's value depend on that sample alone."""
        if not self.sample:
            return self._vet_runs(self.runs, found) if self.runs else found
        cell, statistic = found.cell, self.statistic_in(found.cell)
        source = statistic.drawn_from
        assert source
        try:
            source.verify()
        except ClaimError as error:
            raise self.calls["sample"].mistake(cell, f"is at fault: {error}") from error
        batch = source.draw(np.random.default_rng(0), count := min(max(CHUNK // source.size, 3), 6))
        together = Drawn.evaluate(self, cell, batch)
        pairs = (outcomes_at(batch, [index, index]) for index in range(count))
        singly = np.hstack([Drawn.evaluate(self, cell, pair) for pair in pairs])
        if (listing := found.listing) and listing.outcomes.samples is not None:
            # Draws from a law with a rare atom are all alike, and listed outcomes are not.
            rows = np.linspace(0, len(listing.outcomes.weights) - 1, 3).astype(int)
            parts = (listing.outcomes.batch(own) for own in [rows, *zip(rows, rows, strict=True)])
            first, *others = (Drawn.evaluate(self, cell, part) for part in parts)
            together, singly = np.hstack([together, first]), np.hstack([singly, *others])
        scale = _largest_number(batch)
        for key, ours, theirs in zip(self.readers, together, singly[:, ::2], strict=True):
            room = 1e-4 * np.abs(ours[np.isfinite(ours)]).max(initial=0) + 1e-12 * scale
            if not np.allclose(ours, theirs, rtol=1e-4, atol=room):
                problem = "gives one sample different values: it is random, or it mixes the samples"
                raise self.calls[key].mistake(cell, f"{problem}. {USE_AN_AXIS}")
        return found

    def rerun(self, found: Finding, rows: Any = None) -> Callable[[int], np.ndarray] | None:
        """The values of some outcomes, as a function of how the inputs are nudged.

        They are these `rows` of the finding's listing, its `batch`, or else draws. None if those
        do not repeat.
        """
        cell, statistic = found.cell, self.statistic_in(found.cell)
        if source := statistic.drawn_from:
            count = min(200 if statistic.looped else BATCH, max(PILOT_NUMBERS // source.cost, 4))
            batch = found.batch if rows is None else found.listing.outcomes.batch(rows)
            batch = source.draw(np.random.default_rng(0), count) if batch is None else batch
            return lambda run: self.evaluate(
                *((nudged(cell, run), nudged(batch, run)) if run else (cell, batch))
            )

        def drawn(run: int) -> np.ndarray:
            own = nudged(cell, run) if run else cell
            return self.simulated(own, NudgedGenerator(run), min(self.trials, 200), Effort("pilot"))

        return drawn if self.simulate and np.array_equal(drawn(0), drawn(0)) else None
