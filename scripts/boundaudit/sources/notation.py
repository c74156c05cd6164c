"""Any value of a parameter, as JSON and as a person would write it."""

import math
import textwrap
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from boundaudit.sources.records import Record

LINE, MOST_SHOWN = 88, 1000


class Built(NamedTuple):
    """An object together with what it was made from. Only the input is searched and stored."""

    input: Any
    value: Any
    mapped: bool = False  # by a function of the user's, so that a report must show both


def value_of(made: Any) -> Any:
    return made.value if type(made) is Built else made


def native(value: Any) -> Any:
    """NumPy's integers overflow in silence, so a claim gets Python's. Floats keep their width."""
    if not isinstance(value, np.generic):
        return value
    return value if isinstance(value, np.floating) and value.itemsize != 8 else value.item()


def digits(value: float) -> int:
    return len(Decimal(repr(value)).normalize().as_tuple().digits) if value else 0


def shown(value: Any) -> str:
    """A number in few digits, or as the small fraction that it is."""
    if isinstance(value, int | np.integer) and abs(int(value)) < 10**16:
        return str(int(value))
    value = float(value)
    if abs(value) < 1000 and digits(float(f"{value:.13g}")) > 6:
        small = Fraction(value).limit_denominator(1000)
        if math.isclose(small, value, rel_tol=1e-13):
            return str(small)
        if 0 < 1 - value < 1e-4:  # the complement of a rare event must not read as 1
            return f"1 − {1 - value:.6g}"
    return f"{value + 0.0:.6g}"


def _name(value: Any) -> str:
    """Words for an object. They never hold its address, which changes from run to run."""
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # a frozen distribution of SciPy's
        words = [*map(as_json, value.args), *(f"{k}={as_json(v)}" for k, v in value.kwds.items())]
        return f"{value.dist.name}({', '.join(map(str, words))})"
    if name := getattr(value, "__qualname__", None):
        nameless = name.endswith("<lambda>")
        return f"lambda, line {value.__code__.co_firstlineno}" if nameless else name
    if " at 0x" not in (text := str(value)):
        return text
    fields = getattr(value, "__dict__", {}).items()
    plain = [f"{k}={v}" for k, v in fields if isinstance(v, int | float | str) and k[0] != "_"]
    return f"{type(value).__qualname__}({', '.join(plain)})"


def as_json(value: Any) -> Any:
    if type(value) in (int, float, str):
        return value
    if isinstance(value, np.generic | np.ndarray):
        value = value.astype(float).tolist() if value.dtype.kind == "f" else value.tolist()
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, Built | Record):
        return as_json(value.input if isinstance(value, Built) else vars(value))
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, dict):
        return {str(key): as_json(item) for key, item in value.items()}
    return as_json(value.as_data()) if hasattr(value, "as_data") else _name(value)


class _Itself:
    """Equal only for the same object, which it keeps, so that no other can get its address."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.value is self.value


def identity(value: Any) -> Any:
    """A key that tells values apart, even arrays and nameless functions."""
    if type(value) is Built:
        return identity(value.input)
    if isinstance(value, (dict, list, tuple)):
        items = value.values() if isinstance(value, dict) else value
        return tuple([x if type(x) in (float, int) else identity(x) for x in items])
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if value is None or isinstance(value, (float, int, str)):
        return value
    if isinstance(value, Record):
        return identity(vars(value))
    if hasattr(value, "as_data") and hasattr(value, "parts"):
        return identity(value.parts())
    return value if isinstance(value, Fraction) else _Itself(value)


def is_compound(value: Any) -> bool:
    """Whether the value needs lines of its own."""
    if isinstance(value, list | tuple) and not isinstance(value, Built):
        return any(map(is_compound, value))
    array = isinstance(value, np.ndarray) and value.ndim > 0
    return array or isinstance(value, Built | Record) or hasattr(value, "as_data")


def labelled(label: str, value: Any) -> list[str]:
    first, *rest = as_lines(value) or [""]
    return [label + first, *(" " * len(label) + line for line in rest)]


def _numbered(items: Any) -> list[str]:
    """The items one below the other. A long one that repeats refers to its first place."""
    lines, places = list[str](), dict[str, int]()
    for index, item in enumerate(items):
        own, first = labelled(f"[{index}] ", item), places.setdefault(repr(as_json(item)), index)
        lines += [f"[{index}] the same as [{first}]"] if first < index and len(own) > 1 else own
    return lines


def _array_lines(array: np.ndarray) -> list[str]:
    values, counts = np.unique(array, return_counts=True)
    if array.size > 16 and array.size - counts.max() <= min(array.size // 8, MOST_SHOWN):
        usual = values[counts.argmax()]
        # The textwrap module breaks at no "~", so each entry stays on one line with its place.
        entries = ", ".join(
            f"{shown(array[tuple(place)])} at {place}".replace(" ", "~")
            for place in np.argwhere(array != usual).tolist()[:MOST_SHOWN]
        )
        size = " × ".join(map(str, array.shape))
        text = f"{size} entries, all {shown(usual)}{f' but {entries}' * bool(entries)}"
        return [line.replace("~", " ") for line in textwrap.wrap(text, LINE)]
    if array.size > MOST_SHOWN:
        return np.array2string(array, LINE, 6, threshold=0).splitlines()
    if array.ndim == 1:
        return textwrap.wrap(f"({', '.join(map(shown, array))})", LINE, subsequent_indent=" ")
    if array.ndim > 2:
        return _numbered(array)
    rows = [list(map(shown, row)) for row in array]
    width = max((len(entry) for row in rows for entry in row), default=0)
    return [f"[ {'  '.join(entry.rjust(width) for entry in row)} ]" for row in rows]


def _joined(parts: list[list[str]], brackets: str) -> list[str]:
    """The parts on one line if they fit there, and otherwise one below the other."""
    lines = [line for part in parts for line in part]
    short = len(lines) == len(parts) and len(text := ", ".join(lines)) < LINE
    return [f"{brackets[0]}{text}{brackets[1]}"] if short else lines


def _law_lines(pairs: list[tuple[Any, float]]) -> list[str]:
    """A few numbers fit on one line, in rising order. Other atoms get lines of their own."""
    if all(isinstance(atom, Real) for atom, _ in pairs):
        entries = [[f"{as_lines(atom)[0]}: {shown(weight)}"] for atom, weight in sorted(pairs)]
        if len(inline := _joined(entries, "{}")) == 1:
            return inline
    width = max(len(shown(weight)) for _, weight in pairs) + 2
    labels = ((f"with probability {shown(weight) + ':':{width}}", atom) for atom, weight in pairs)
    return [line for pair in labels for line in labelled(*pair)]


def as_lines(value: Any) -> list[str]:
    """A value in mathematical notation."""
    if isinstance(value, Built):
        if value.mapped:
            return as_lines(value.input) + labelled("↦ ", value.value)
        if isinstance(value.input, dict) and hasattr(value.value, "chances"):  # a process
            return as_lines(value.value)
        # Which of several spaces gave an object is of no use to a reader.
        chosen = isinstance(value.input, dict) and value.input.keys() == {"choice", "value"}
        own = chosen and value_of(value.input["value"]) is value.value
        return as_lines(value.input["value"] if own else value.input)
    if isinstance(value, np.ndarray) and value.ndim:
        return _array_lines(value) if value.dtype.kind in "biuf" else as_lines(list(value))
    if isinstance(value, dict) and value.keys() == {"atoms", "weights"}:
        return _law_lines(list(zip(value["atoms"], value["weights"], strict=True)))
    if isinstance(value, dict | Record):
        fields = value if isinstance(value, dict) else vars(value)
        lines = _joined([labelled(f"{key} = ", item) for key, item in fields.items()], "()")
        return lines if lines[0].startswith("(") else ["a record with", *lines]
    if isinstance(value, list | tuple):
        inline = _joined(list(map(as_lines, value)), "[]")
        return inline if len(inline) == 1 else _numbered(value)
    if isinstance(value, float | np.floating):
        return [shown(value)]
    return (str(value) if hasattr(value, "as_data") else _name(native(value))).splitlines()
