"""The panels that show a witness, and the growth of a constant.

A witness arrives as JSON, so each kind of object is recognised by its keys and their shapes.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from boundaudit.reporting import layout, ticks
from boundaudit.reporting.captions import explain
from boundaudit.reporting.style import BLACK, GUIDE, MEASURED, PRINTED, SMALL_FONT, banded, plain

Panel = partial[None]  # it lacks only the axes to draw on
Record = Mapping[str, Any]  # a user's object, as JSON
Shapes = dict[str, tuple[int, ...]]  # of a record's values; () for a value that is no array

MAX_WRITTEN_ROWS = 10  # of a matrix whose entries are written out: more would overlap
ENTRY_WIDTH = 0.36  # inches for one written entry, such as −0.123
MAX_TICKS = 16  # rows or windows that each get a label
MAX_WRITTEN_WEIGHTS = 8  # of a law's atoms
LARGEST_DRAWN = 1e300  # an axis's margins overflow beyond it
RARE = 0.01  # a smaller probability is invisible on a linear axis
LOG_SPREAD = 100  # constants that differ by more than this factor get a log axis
OPPOSITE_SIDE = {
    "above": "at or below",
    "at or above": "below",
    "below": "at or above",
    "at or below": "above",
}


def _stems(
    axes: Axes, places: ArrayLike, heights: ArrayLike, color: str = BLACK, label: str | None = None
) -> None:
    axes.vlines(places, 0, heights, color=color, lw=1)
    axes.plot(places, heights, "o", color=color, label=label)
    axes.yaxis.set_major_formatter("{x:g}")  # a common factor would be written over the title


def _write_beside(axes: Axes, text: str, point: tuple[float, float], above: bool = True) -> None:
    offset = (0, 5) if above else (0, -11)
    label = axes.annotate(
        text, point, offset, textcoords="offset points", ha="center", size=SMALL_FONT
    )
    label.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0.5})  # a stem may pass behind


def _describe(axes: Axes, title: str, xlabel: str = "", ylabel: str = "") -> None:
    layout.set_panel_title(axes, title)
    axes.set_xlabel(layout.folded(xlabel, layout.label_room(axes), max_lines=3))
    axes.set_ylabel(ylabel)


def _law(name: str, law: Record, axes: Axes) -> None:
    _stems(axes, law["atoms"], law["weights"])
    if len(law["atoms"]) <= MAX_WRITTEN_WEIGHTS:
        for atom, weight in zip(law["atoms"], law["weights"], strict=True):
            _write_beside(axes, f"{weight:.4g}", (atom, weight))
    _describe(axes, f"the law {name}", "value", "probability")
    explain(axes, f"The law {name}: each value with its probability.")
    axes.set_ylim(0, 1.15)
    axes.margins(x=0.2)


def _process(name: str, process: Record, axes: Axes) -> None:
    table = np.array(process["table"])
    _stems(axes, np.arange(table.size), table.ravel())
    if table.size <= MAX_TICKS:
        windows = ["".join(map(str, window)) for window in np.ndindex(table.shape)]
        rotation = 90 if table.size > 4 else 0
        axes.set_xticks(range(table.size), windows, rotation=rotation, fontsize=SMALL_FONT)
    chances = ", ".join(f"{chance:.3g}" for chance in process["chances"])
    _describe(axes, f"the process {name}", f"window of symbols, of chances {chances}", "value")
    explain(axes, f"The process {name}: its value for each window of independent symbols.")


def _martingale(name: str, martingale: Record, axes: Axes) -> None:
    """Each state has a step down and a step up, and each step leads to another state."""
    states = len(martingale["steps"])
    for state in range(states):
        down, up = martingale["steps"][state]
        after_down, after_up = martingale["following"][state]
        _stems(axes, [state, state], [down, up])
        _write_beside(axes, f"to {after_down}", (state, down), above=False)
        if up:
            _write_beside(axes, f"to {after_up}", (state, up))
    axes.axhline(0, **GUIDE)
    _describe(axes, f"the martingale {name}", "state", "step")
    explain(axes, f"The martingale {name}: the steps from each state, and where each leads.")
    reach = 1.5 * np.abs(martingale["steps"]).max() or 1  # with room for the labels
    axes.set(xticks=range(states), xlim=(-0.6, states - 0.4), ylim=(-reach, reach))


def _side_by_side(array: np.ndarray) -> np.ndarray:
    """The matrices in an array's last two axes as one matrix, with a blank column between them."""
    matrices = array.reshape(-1, *array.shape[-2:])
    spaced = np.pad(matrices, [(0, 0), (0, 0), (0, 1)], constant_values=np.nan)
    return np.hstack(list(spaced))[:, :-1]


def _colour_matrix(axes: Axes, array: np.ndarray) -> None:
    """A small matrix has its entries written on paler colours. A large one gets a colour bar."""
    matrix = _side_by_side(array)
    rows, columns = matrix.shape
    written = rows <= MAX_WRITTEN_ROWS and columns * ENTRY_WIDTH <= layout.label_room(axes)
    limit = np.nanmax(np.abs(matrix)) or 1
    if written:
        limit *= 2
    image = axes.imshow(matrix, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
    axes.set(xticks=[], yticks=[], frame_on=False)
    if not written:
        axes.figure.colorbar(image, ax=axes)
        return
    for row, column in np.argwhere(~np.isnan(matrix)):
        entry = f"{matrix[row, column]:.3g}"
        axes.text(column, row, entry, ha="center", va="center", fontsize=SMALL_FONT)


def _label_rows(axes: Axes, values: Sequence[float]) -> None:
    if len(values) <= MAX_TICKS:
        labels = [f"{value:.3g}" for value in values]
        axes.set_yticks(range(len(values)), labels, fontsize=SMALL_FONT)


def _chain(name: str, chain: Record, axes: Axes) -> None:
    _colour_matrix(axes, np.array(chain["transition"], float))
    _label_rows(axes, chain["values"])
    _describe(axes, f"the chain {name}", "to each state", "from the state of value")
    explain(axes, f"The Markov chain {name}: the probability of each transition.")


def _law_of_matrices(name: str, matrices: np.ndarray, weights: list[float], axes: Axes) -> None:
    """The atoms stand side by side, each above its probability."""
    _colour_matrix(axes, matrices)
    middles = (np.arange(len(weights)) + 0.5) * (matrices.shape[-1] + 1) - 1
    axes.set_xticks(middles, [f"{weight:.3g}" for weight in weights], fontsize=SMALL_FONT)
    _describe(axes, f"the law {name}", "probability")
    explain(axes, f"The law {name}: each matrix stands above its probability.")


def _atoms(name: str, fields: Mapping[str, np.ndarray], weights: list[float], axes: Axes) -> None:
    """A law of vectors or records has a row for each atom, and columns for each field."""
    if "" in fields and fields[""].ndim == 3:
        _law_of_matrices(name, fields[""], weights, axes)
        return
    blocks = [field.reshape(len(weights), -1) for field in fields.values()]
    _colour_matrix(axes, np.hstack(blocks))
    _label_rows(axes, weights)
    widths = np.array([block.shape[1] for block in blocks])
    ends = widths.cumsum() - 0.5
    axes.set_xticks(ends - widths / 2, [plain(key) for key in fields], fontsize=SMALL_FONT)
    axes.vlines(ends[:-1], -0.5, len(weights) - 0.5, color="white", lw=3)
    axes.tick_params("x", length=0)
    _describe(axes, f"the law {name}", "entries", "probability")
    explain(axes, f"The law {name}: a row for each atom.")


def _array(name: str, array: np.ndarray, axes: Axes) -> None:
    explain(axes, f"The entries of {name}.")
    if array.ndim > 1:
        _colour_matrix(axes, array)
        _describe(axes, name)
        return
    _stems(axes, np.arange(len(array)), array)
    _describe(axes, name, "index", "entry")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))


def _outcomes(bins: list[tuple[float, float, bool]], level: str, failing: str, axes: Axes) -> None:
    """Each bin has an excess over the `level`, its probability, and whether it counts as failing.

    `failing` is the side of the level on which those bins lie.
    """
    excess, mass, fails = np.array(bins, float).reshape(-1, 3).T
    sides = [(fails == 0, BLACK, OPPOSITE_SIDE[failing]), (fails == 1, PRINTED["color"], failing)]
    if failing.endswith("below"):  # the legend has the order of the axis
        sides.reverse()
    for chosen, color, label in sides:
        if chosen.any():
            _stems(axes, excess[chosen], mass[chosen], color, label)
    axes.axvline(0, ymax=0.8, **GUIDE)  # the level, which ends below the legend
    _describe(axes, "the outcomes", f"statistic − {level}", "probability")
    counted = f"Those {failing} the threshold count against the claim."
    explain(
        axes,
        f"The probability of the outcomes, by their distance from the {level} (dotted). "
        f"{counted if level == 'threshold' else 'The claim is about their mean.'} "
        "Close outcomes share a stem, and very rare ones are left out.",
    )
    axes.locator_params("x", nbins=4)
    # Either scale leaves its top fifth free for the legend.
    if (mass < RARE).any():
        axes.set(yscale="log", ylim=(mass.min() / 3, mass.min() ** -0.25))
    else:
        axes.set_ylim(0, 1.3)
    axes.set_yticks([tick for tick in axes.get_yticks() if axes.get_ylim()[0] <= tick <= 1])
    axes.legend(
        loc="upper center",
        ncols=2,
        fontsize=SMALL_FONT,
        handlelength=1,
        handletextpad=0,
        borderaxespad=0,
        borderpad=0,
        columnspacing=0.3,
    )


def _numbers(value: object) -> np.ndarray | None:
    """JSON as an array, if it is one that can be drawn."""
    entries = np.array(value, object)
    drawable = all(type(x) in (int, float) and abs(x) < LARGEST_DRAWN for x in entries.flat)
    return entries.astype(float) if drawable and entries.size and entries.ndim else None


def _shape(value: object) -> tuple[int, ...]:
    array = _numbers(value)
    return () if array is None else array.shape


def _fields(name: str, items: list[Any]) -> Iterator[tuple[str, np.ndarray]]:
    """The arrays that like objects make when they are stacked, field by field."""
    if all(isinstance(item, dict) and item.keys() == items[0].keys() for item in items):
        for key in items[0]:
            yield from _fields(f"{name}.{key}".lstrip("."), [item[key] for item in items])
    elif (array := _numbers(items)) is not None:
        yield name, array


def _law_panel(name: str, record: Record, shapes: Shapes) -> Panel | None:
    """None unless the record is a law whose atoms can be drawn."""
    if record.keys() != {"atoms", "weights"} or not isinstance(record["atoms"], list):
        return None
    if shapes["weights"] != (len(record["atoms"]),):
        return None
    if shapes["atoms"] == shapes["weights"]:
        return partial(_law, name, record)
    fields = dict(_fields("", record["atoms"]))
    return partial(_atoms, name, fields, record["weights"]) if fields else None


def _is_process(shapes: Shapes) -> bool:
    """Each axis of the table has an entry for each symbol."""
    chances = shapes.get("chances", ())
    return len(chances) == 1 and set(shapes.get("table", ())) == set(chances)


def _is_chain(shapes: Shapes) -> bool:
    states = shapes.get("values", ())
    return len(states) == 1 and shapes.get("transition") == (states[0], states[0])


def _is_martingale(shapes: Shapes) -> bool:
    steps = shapes.get("steps", ())
    return len(steps) == 2 and steps[1] == 2 and shapes.get("following") == steps


def _record_panels(name: str, record: Record) -> Iterator[Panel]:
    shapes = {key: _shape(value) for key, value in record.items()}
    if law := _law_panel(name, record, shapes):
        yield law
    elif record.keys() == {"atoms", "weights", "m"}:
        law_of_a_term = {key: record[key] for key in ("atoms", "weights")}
        yield from _panels(f"of each term of {name}", law_of_a_term)
    elif _is_process(shapes):
        yield partial(_process, name, record)
        yield from _panels(f"the atoms of {name}", record.get("atoms"))
    elif _is_chain(shapes):
        yield partial(_chain, name, record)
    elif _is_martingale(shapes):
        yield partial(_martingale, name, record)
    elif record.keys() == {"choice", "value"}:
        yield from _panels(name, record["value"])
    else:
        for key, value in record.items():
            yield from _panels(f"{name}.{key}", value)


def _panels(name: str, value: object) -> Iterator[Panel]:
    if isinstance(value, dict):
        yield from _record_panels(name, value)
    elif (array := _numbers(value)) is not None:
        yield partial(_array, name, array)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _panels(f"{name}[{index}]", item)


def _varied(panels: list[Panel], most: int) -> list[Panel]:
    """Each kind gets a panel before any gets a second, so that a list of laws hides no array."""
    seen: Counter[object] = Counter()
    turns = []
    for panel in panels:
        turns.append(seen[panel.func])
        seen[panel.func] += 1
    chosen = np.argsort(turns, kind="stable")[: max(most, 0)]
    return [panels[index] for index in sorted(chosen)]


def witness_panels(row: Record, most: int) -> list[Panel]:
    """For a row of ``cells``: the first of its laws, processes and arrays, and its outcomes."""
    cell = json.loads(row["cell"])
    panels = [panel for name, value in cell.items() for panel in _panels(name, value)]
    if not row.get("outcomes"):
        return _varied(panels, most)
    level = "threshold" if "failing_side" in row else "bound"
    bins = json.loads(row["outcomes"])["bins"]
    outcomes = partial(_outcomes, bins, level, row.get("failing_side", "above"))
    return [*_varied(panels, most - 1), outcomes]


def growth_panel(parameter: str, rows: pd.DataFrame, axes: Axes) -> None:
    """The least constant against a parameter, within two standard errors."""
    values = np.array([json.loads(cell)[parameter] for cell in rows["cell"]], float)
    order = np.argsort(values)
    constants = rows["constant"].to_numpy(float)[order]
    margin = 2 * rows["error"].to_numpy(float)[order]
    banded(axes, values[order], constants, constants - margin, constants + margin, **MEASURED)
    _describe(axes, "", parameter, "least constant")
    explain(axes, f"The least constant that the bound needs, as {parameter} nears its limit.")
    if values.min() > 0:
        ticks.log_x(axes)
    if 0 < LOG_SPREAD * constants.min() < constants.max():
        ticks.log_y(axes)
    else:
        axes.update_datalim([(values.min(), 0)])  # so that the top's margin is a share of the whole
        axes.autoscale(axis="y")
        axes.set_ylim(bottom=0)
