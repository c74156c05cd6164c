"""Arrays with entries in a range: dense, sparse, one-hot, regular, smooth or with related rows.

Each function makes one array from a point, or a stack of arrays from a bundle of points. So the
array's own axes are counted from the last, and `...` stands for the axis of the stack, if any.
"""

import math

import numpy as np

from boundaudit.spaces.points import Points, among, inside

REGULAR = 0.1  # the share of regular sequences among vectors. Among arrays it is twice that.
SMOOTH = 0.12  # the share of smooth sequences among the other long vectors

Shape = tuple[int, ...]


def _nearest_to_zero(low: float, high: float) -> float:
    return min(max(0.0, low), high)


def _at(places: np.ndarray, size: int) -> np.ndarray:
    """True at the one of so many indices that each place, from 0 to 1, falls on."""
    return np.minimum((places * size).astype(int), size - 1) == np.arange(size)


def _shifts(row: np.ndarray, count: int) -> np.ndarray:
    """So many rows, each shifted one place further than the last."""
    size = row.shape[-1]
    return row[..., (np.arange(size) - np.arange(count)[:, None]) % size]


def one_hot(points: Points, name: str, size: int, low: float, high: float) -> np.ndarray:
    """One entry lies at an end of the range, and the others as near to 0 as they can."""
    base = _nearest_to_zero(low, high)
    ends = [end for end in (high, low) if end != base] or [base]
    end = ends[among(points.pick(name + "/end"), len(ends))]
    return np.where(_at(points.positions(name + "/hot", 1), size), end, base)


def _terms(
    points: Points, name: str, count: int, shape: Shape, low: float, high: float
) -> np.ndarray:
    """So many terms of a sequence, each a flat array of this shape."""
    if not shape:
        return inside(points.places(name + "/terms", count), 0.3, low, high)[..., None]
    if points.pick(name + "/shifted") < 0.5:
        return _shifts(_flat(points, name + "/term", shape, low, high), count)
    terms = [_flat(points, f"{name}/term{index}", shape, low, high) for index in range(count)]
    return np.stack(terms, -2)


def _regular(points: Points, name: str, shape: Shape, low: float, high: float) -> np.ndarray:
    """A sequence of two or three terms, in runs of one length: periodic, or switching once.

    Now and then the first term stands apart, as it does where it breaks a tie.
    """
    count, style = 2 + (points.pick(name + "/terms") > 0.75), points.pick(name + "/runs")
    terms, times = _terms(points, name, count, shape[1:], low, high), np.arange(shape[0])
    if style < 0.4:
        sequence = terms[..., times % count, :]
    else:
        run = points.places(name + "/run", 1)
        order = (
            times // (shape[0] ** run).round() % count if style < 0.65 else times > run * shape[0]
        )
        sequence = np.take_along_axis(terms, order.astype(int)[..., None], -2)
    if points.pick(name + "/first") < 0.3:
        towards = terms[..., 1, :] - terms[..., 0, :]
        sequence[..., 0, :] += points.places(name + "/first", 1) * towards
    return sequence.clip(low, high)


def _smooth(points: Points, name: str, size: int, low: float, high: float) -> np.ndarray:
    """A power of the index, a geometric sequence or a wave, which a climb moves as a whole.

    Such sequences are extremal in the inequalities of Hardy, Wirtinger and their like, and no climb
    would reach one entry by entry.
    """
    style, places = points.pick(name + "/curve"), points.places(name + "/curve", 2)
    index, pace, offset = np.arange(1, size + 1), places[..., :1], places[..., 1:]
    if style < 0.3:
        curve = (index + 1.9 * offset - 0.95) ** np.sinh(2 - 4 * pace)
    elif style < 0.5:
        curve = (1 - size**-pace * offset) ** index
    else:  # from half a wave that vanishes beyond both ends, to a sign that alternates
        frequency, phase = (
            size ** np.maximum(1.2 * pace - 0.2, 0),
            np.maximum(offset - 0.3, 0) / 0.7,
        )
        curve = np.sin(np.pi * (frequency * index / (size + 1) + phase))
    if points.pick(name + "/reversed") < 0.25:
        curve = curve[..., ::-1]
    base, top = _nearest_to_zero(low, high), np.abs(curve).max(-1, keepdims=True)
    end = high if high > base else low
    return (base + (end - base) * curve / np.where(top > 0, top, 1)).clip(low, high)


def _related_rows(points: Points, name: str, shape: Shape, low: float, high: float) -> np.ndarray:
    """Shifts of one row, copies of it, or multiples of it."""
    row, kind = _flat(points, name + "/row", shape[1:], low, high), points.pick(name + "/related")
    if kind < 0.5:
        return _shifts(row, shape[0])
    if kind < 0.78:
        return row[..., None, :].repeat(shape[0], -2)
    base = _nearest_to_zero(low, high)
    scales = _flat(points, name + "/scales", shape[:1], -1.0 * (low == -high), 1.0)
    return (base + scales[..., None] * (row[..., None, :] - base)).clip(low, high)


def _unrelated(points: Points, name: str, size: int, low: float, high: float) -> np.ndarray:
    """Entries that are dense, extreme, decaying, sparse, or in two blocks."""
    style, base = points.pick(name), _nearest_to_zero(low, high)

    def entries(count: int, margin: float) -> np.ndarray:
        return inside(points.places(name, count), margin, low, high)

    if style < 0.5 or size == 1:
        return entries(size, 0.08 + max(style - 0.3, 0) * 2 * (size > 1))
    if style < 0.65:
        flat = entries(size, 0.08) - base
        part = np.abs(flat) / max(high - base, base - low, 1e-300)
        return base + flat * part ** (60 * (style - 0.5))
    if style < 0.87:
        count = 1 + among(max(style - 0.76, 0) / 0.11, 3) + (style > 0.76)
        values, where = entries(count, 0.25), points.positions(name + "/sparse", count)
        flat = np.array(base)
        for index in range(count):
            flat = np.where(_at(where[..., index, None], size), values[..., index, None], flat)
        return flat
    values, first = entries(2, 0.25), np.arange(size) <= points.places(name + "/block", 1) * size
    return np.where(first, values[..., :1], values[..., 1:])


def _flat(points: Points, name: str, shape: Shape, low: float, high: float) -> np.ndarray:
    """An array of this shape, with all its entries along the last axis."""
    size = math.prod(shape)
    if shape[0] > 3 and points.pick(name + "/regular") < REGULAR * min(len(shape), 2):
        return _regular(points, name, shape, low, high).reshape(*points.stack, size)
    if len(shape) > 1 and shape[0] > 1 and points.pick(name + "/rows") < 0.45:
        return _related_rows(points, name, shape, low, high).reshape(*points.stack, size)
    if points.one_hot:
        return one_hot(points, name, size, low, high)
    if len(shape) == 1 and size > 5 and points.pick(name + "/smooth") < SMOOTH:
        return _smooth(points, name, size, low, high)
    return _unrelated(points, name, size, low, high)


def patterned(points: Points, name: str, shape: Shape, low: float, high: float) -> np.ndarray:
    return _flat(points, name, shape, low, high).reshape(*points.stack, *shape)
