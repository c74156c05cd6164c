"""Logarithmic axes whose ticks can be read, however short their range."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import EngFormatter, LogLocator
from numpy.typing import ArrayLike

SHORT_AXIS = 80  # an axis whose ends differ by a smaller factor may hold only one power of ten
DECADE = 10  # one below this factor may hold only one of the ticks 1 and 3
VERY_SHORT_AXIS = 6  # one below this factor may hold only two of the ticks 1, 2 and 5
LONGEST_WRITTEN_OUT = 2e5  # larger ticks are written as 300k
EXPONENTS = (-323, 308)  # of the least and the greatest power of ten that a float holds
MARGIN = 0.05  # of an axis's length, at each end


class FiniteLogLocator(LogLocator):
    """Matplotlib puts a tick beyond each end of an axis, where a float may overflow."""

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        with np.errstate(over="ignore"):
            return [tick for tick in super().tick_values(vmin, vmax) if 0 < tick < np.inf]


def log_limits(values: ArrayLike) -> tuple[float, float]:
    """The ends of a log axis that holds every positive float among the values.

    Set them before drawing, since Matplotlib's own margins overflow for very large values.
    """
    numbers = np.asarray(values, float)
    numbers = numbers[np.isfinite(numbers) & (numbers > 0)]
    low, high = np.log10([numbers.min(), numbers.max()])
    margin = MARGIN * (high - low) or 1
    bottom, top = 10 ** np.clip([low - margin, high + margin], *EXPONENTS)
    return min(bottom, numbers.min()), max(top, numbers.max())


def _number_short_axis(axis: Axis, steps: tuple[float, ...]) -> None:
    """Put ticks at these multiples of each power of ten, and write them out."""
    axis.set_major_locator(LogLocator(subs=steps))
    if max(axis.get_view_interval()) < LONGEST_WRITTEN_OUT:
        axis.set_major_formatter("{x:,.10g}")
    else:
        axis.set_major_formatter(EngFormatter(sep=""))


def log_x(axes: Axes) -> None:
    """Call it after drawing: a short axis gets plain numbers between its powers of ten."""
    axes.set_xscale("log")
    axes.xaxis.minorticks_off()  # they are slow to lay out, and their labels collide
    left, right = sorted(axes.get_xlim())
    if right < DECADE * left:
        _number_short_axis(axes.xaxis, (1, 2, 5))
    elif right < SHORT_AXIS * left:
        _number_short_axis(axes.xaxis, (1, 3))


def log_y(axes: Axes) -> None:
    """Like `log_x`. Labels lie across this axis, so it has room for more of them."""
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(FiniteLogLocator())
    axes.yaxis.minorticks_off()
    bottom, top = axes.get_ylim()
    if top <= VERY_SHORT_AXIS * bottom:
        _number_short_axis(axes.yaxis, (1, 1.5, 2, 3, 4, 5, 7))
    elif top < SHORT_AXIS * bottom:
        _number_short_axis(axes.yaxis, (1, 2, 5))
