"""In plain words: why a rate's verdict is open, and what its data cannot tell apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from boundaudit.rates.regression import Estimate
from boundaudit.rates.slopes import Slope
from boundaudit.rates.trends import TRUSTED_ROWS

# Only log sizes beyond this, on the limit's side of 1, have a logarithm that grows steadily.
LEAST_LOG = 0.5
# The powers of a logarithm that are worth suggesting, as they occur in theorems.
LEAST_LOG_POWER, MOST_LOG_POWER = 0.4, 2.5
# More runs are advised only if at most about so many times as many would decide.
MOST_MORE_RUNS = 200


def interval(low: float, high: float) -> str:
    return "[{}, {}]".format(*(f"{x:z.3f}" if math.isfinite(x) else "?" for x in (low, high)))


def log_power(fit: Slope, free: bool = True) -> Estimate:
    """The power of |log size| that fits: with an exponent of its own if `free`, else the stated."""
    x = fit.curve.x
    curve = replace(fit.curve, y=fit.curve.y - fit.sign * fit.exponent * x)
    log = np.log(np.maximum(x, LEAST_LOG))
    columns = [x, log] if free else [log]
    found = curve.fit(*columns, alpha=fit.alpha, start=LEAST_LOG)
    return found._replace(value=found.value + fit.log_power)


@dataclass(frozen=True)
class Notes:
    """With `flags` the options are named as `boundaudit rate` has them, else as `RateClaim`."""

    fit: Slope
    flags: bool

    def _option(self, name: str, value: str | float) -> str:
        return f"--{name.replace('_', '-')} {value}" if self.flags else f"{name}={value!r}"

    def _toward(self, limit: str) -> str:
        if not len(self.fit.others):
            return self._option("toward", limit)
        if self.flags:
            return f"--toward {self.fit.against}={limit}"
        return f"toward={ {self.fit.against: limit}!r}"

    @property
    def _further(self) -> str:
        if self.fit.rounded or self.fit.coarse:
            return "Add sizes between those that were judged"
        return f"Add {'larger' if self.fit.sign > 0 else 'smaller'} sizes"

    def _remedy_without_runs(self) -> str:
        fit = self.fit
        remedy = f"{self._further}."
        long_bend = fit.doubt == "drift" and len(fit.sizes) >= TRUSTED_ROWS
        if fit.interval_from == "residuals" and not long_bend:
            remedy = f"{self._further}, or several runs at every size."
            if self.flags and fit.plain:
                remedy += " If the errors are not random, give --deterministic."
        if np.max(fit.curve.rounding) > fit.tolerance / 5:
            remedy += " More printed digits would help too."
        return remedy

    def _remedy(self) -> str:
        fit = self.fit
        if fit.interval_from != "runs":
            return self._remedy_without_runs()
        half = fit.interval[1] - fit.slope
        room = abs(abs(fit.slope - fit.exponent) - fit.tolerance)
        if half > fit.tolerance:  # the slope itself is so uncertain that it may yet prove sharp
            room = max(room, fit.tolerance / 2)
        if fit.settled or 2 * half**2 >= MOST_MORE_RUNS * room**2:
            return f"{self._further}."
        needed = math.ceil(2 * (half / room) ** 2)  # twice what would just do
        return f"{self._further}, or make {max(needed, 4)} times the runs."

    def _stall(self) -> str:
        size = f"{self.fit.stalls_at:.10g}"
        cut = "leave out those past it"
        if self.flags:
            cut = f"give {'--to' if self.fit.sign > 0 else '--from'} {size}"
        return (
            f"The errors fall steadily as far as size {size}, and then stall. Round-off, a "
            "solver's tolerance or an inexact reference sets such a floor, and so does a method "
            "that does not converge. Rerun with more precision; or, to judge the sizes before the "
            f"floor, {cut}."
        )

    def advice(self) -> str | None:
        """The reason for an inconclusive verdict, and the way to settle it."""
        fit, stated = self.fit, f"{self.fit.exponent:g}"
        if fit.doubt == "stall":
            return self._stall()
        value = fit.fault.value if fit.fault else math.nan
        return {
            "": None,
            "wide": f"The interval crosses an end of {stated} +/- {fit.tolerance:g}. "
            + self._remedy(),
            "drift": f"The curve bends, and its last slopes lie neither all within {stated} +/- "
            f"{fit.tolerance:g} nor all beyond. {self._remedy()}",
            "early": f"The slope differs from {stated} on these sizes, but it is still changing "
            f"and may be on its way there. {self._further}.",
            "scatter": f"The local slopes differ from {stated}, but single random runs could "
            f"scatter so. {self._remedy()}",
            "direction": "The verdict depends on whether the size goes to zero or to infinity, "
            f"and the sizes leave that in doubt. Give {self._toward('zero')} or "
            f"{self._toward('infinity')}.",
            "offset": f"The errors fall like size^{stated} less a constant, as they do against a "
            "reference that is slightly off. Use a better reference, or leave out the last sizes.",
            "second term": f"The slope differs from {stated} only with the first sizes, where a "
            "second term would mislead the fit of the floor. Give the floor if it is known. "
            f"{self._further}, or more runs.",
            "interaction": f"The slope changes with another size, by up to {fit.interaction:.2g}, "
            "so the errors do not have the stated form. Judge this size with the others held "
            "fixed.",
            "floor": "The errors do not fit powers that tend to a floor of 0 or more. State "
            "another floor or form, or add sizes nearer the limit.",
            "no spread": "At some sizes all the random runs gave one error, so a rare event that "
            f"decides the mean may have been missed. {self._further}, and leave those out. If the "
            "error is not random, give replicates=1.",
            "round-off": f"The errors, down to {value:.2g}, look like round-off. Use coarser "
            "sizes, or more precision.",
            "heavy tail": f"A few runs are far larger than the rest (tail index {value:.1f}), so "
            "the mean may not exist, and more runs may not steady it. Judge a quantile, as with "
            f"{self._option('quantile', 0.9 if fit.least_runs >= 100 else 0.5)}.",
        }[fit.doubt]

    def _mistakes(self) -> Iterator[str]:
        """Signs that the user meant another statement."""
        fit = self.fit
        if fit.slope * fit.exponent < 0 and min(map(abs, fit.interval)) > abs(fit.exponent) / 4:
            yield (
                f"The errors {'fall' if fit.slope < 0 else 'grow'} as the size grows, and the "
                "stated power does the opposite. Is the sign right? Order 2 is the exponent 2 in "
                "a step, and -2 in their count."
            )
        elif fit.verdict == "faster" and fit.toward == "infinity" and fit.slope > 0.5:
            yield (
                "The limit is that of large sizes. If the size is a step that shrinks, the rate "
                f"is slower than stated: give {self._toward('zero')}."
            )

    def _scope(self) -> Iterator[str]:
        """What the verdict speaks of."""
        fit = self.fit
        first, last = fit.judged_sizes
        if fit.verdict in ("slower", "faster"):
            yield (
                f"The rate is {fit.verdict} than stated on the sizes {first:.7g} to {last:.7g}, "
                f"towards {fit.toward}. A curve that settles to {fit.exponent:g} only beyond them "
                "would look the same."
            )
        elif fit.verdict == "sharp":
            if first != fit.sizes[:: fit.sign][0]:
                yield f"The curve bends, so the range is that of sizes {first:.7g} to {last:.7g}."
            if not fit.settled and fit.excess(fit.measured)[0] > fit.tolerance / 10:
                yield f"The interval excludes {fit.exponent:g} itself, on the slow side."
        if fit.pooled:
            yield f"Pooled {fit.pooled:,} size(s) with a neighbour that is almost the same."
        if fit.rounded:
            yield f"Left out the last {fit.rounded:,} size(s), which are near round-off."
        if fit.coarse:
            yield (
                f"Left out {fit.coarse:,} size(s) at the end, whose errors are printed with too "
                "few digits to show a slope."
            )

    def _floor(self) -> Iterator[str]:
        """A floor that explains the curve, and is a fair part of the least error."""
        fit = self.fit
        if fit.verdict == "sharp" or fit.doubt == "stall":
            return
        floor = fit.unstated_floor
        if floor and floor.level > fit.means.min() / 50:
            yield (
                f"The errors may level off at a floor near {floor.level:.3g}, which they approach "
                f"with the slope {floor.slope:.3f}. If they should not tend to 0, give the floor, "
                f"or {self._option('floor', 'fit')}."
            )

    def _missing_log_power(self) -> float | None:
        """The power of a logarithmic factor with which the stated exponent fits, if one does."""
        fit = self.fit
        free, needed = log_power(fit), log_power(fit, free=False)
        common = LEAST_LOG_POWER < needed.value - fit.log_power < MOST_LOG_POWER
        known = needed.half < LEAST_LOG_POWER and free.half < MOST_LOG_POWER
        if common and known and abs(needed.value - free.value) <= free.half + 0.1:
            return round(needed.value, 1)
        return None

    def _logarithm(self) -> Iterator[str]:
        """A logarithmic factor that the tolerance hides, or that looks like another exponent."""
        fit, power = self.fit, self._missing_log_power()
        if power is not None:
            form = f"size^{fit.exponent:g} with a logarithmic factor |log size|^{power:g}"
            option = self._option("log_power", power)
            if fit.verdict == "sharp":
                yield f"The errors fit {form}, which the tolerance hides: see {option}."
            else:
                yield f"These sizes cannot tell this curve from {form}: see {option}."
            return
        is_sharp_line = fit.verdict == "sharp" and not fit.trend.pace  # a bend has no one slope
        if is_sharp_line and 1 <= log_power(fit).ends[1] - fit.log_power < math.inf:
            x = np.maximum(fit.curve.x, LEAST_LOG)
            other = fit.slope - fit.sign * np.polyfit(x, np.log(x), 1)[0]
            start = "With the stated logarithm divided out, these" if fit.log_power else "These"
            yield (
                f"{start} sizes cannot tell size^{fit.slope:z.2f} from size^{other:z.2f} with a "
                "further logarithmic factor |log size|. A wider range of sizes would."
            )

    def remarks(self) -> list[str]:
        """What holds beside the verdict, the likeliest mistake first."""
        return [*self._mistakes(), *(list(self._floor()) or self._logarithm()), *self._scope()]
