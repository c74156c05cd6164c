"""The names under which a script knows the objects of Python, NumPy, SciPy and this package."""

import abc
import builtins
import collections
import dataclasses
import functools
import itertools
import math
import sys
import typing
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import special

from boundaudit.claims.certificates.support import arrays
from boundaudit.claims.certificates.support import special as stand_ins
from boundaudit.sources.base import Source
from boundaudit.sources.laws import Law
from boundaudit.sources.listing import each
from boundaudit.sources.processes import Chain, Martingale, Process
from boundaudit.sources.records import Record
from boundaudit.sources.sample import Sample

# A script replaces those of these that could make a float.
BUILTINS = """abs all any bool classmethod dict enumerate filter float frozenset
getattr int isinstance iter len list map max min next object pow print property
range reversed round set slice sorted staticmethod str sum super tuple zip
ArithmeticError AssertionError AttributeError NotImplementedError TypeError ValueError""".split()  # noqa: SIM905
OURS = (Chain, Law, Martingale, Process, Record, Sample, each, Fraction)
STANDARD = (collections, dataclasses, functools, itertools, typing)  # These compute nothing.
STAND_INS = {
    "special": (special, stand_ins.special),
    "math": (math, arrays.math),
    "np.linalg": (np.linalg, arrays.np.linalg),
    "np": (np, arrays.np),
}
LISTINGS = ("few_sequences", "sums", "counts", "sequences")
NAMES = {
    *("inequality", "formula", "tail", "expectation", *LISTINGS),
    *("about", "between", "bounded", "cached", "copied", "positive", "restored"),
    *("with_moments", "within"),
    *("Missing", "np", "math", "special", "stats", *(x.__name__ for x in (*OURS, *STANDARD))),
}


def _names() -> dict[int, tuple[str, bool]]:
    """For each known object, its name and whether a script has it."""
    return _names_with(sys.modules.get("scipy.stats"))  # A claim that uses it has imported it.


@functools.cache
def _names_with(stats: Any) -> dict[int, tuple[str, bool]]:
    found = {}
    modules: dict[str, tuple[Any, Any]] = {m.__name__: (m, m) for m in STANDARD}
    modules |= ({"stats": (stats, stand_ins.stats)} if stats else {}) | STAND_INS
    for prefix, (module, stand_in) in modules.items():
        found[id(module)], has = (prefix, True), [*dir(stand_in), *arrays.MOVING.split()]
        for name, value in sorted(vars(module).items(), key=lambda pair: pair[0] in has):
            if (
                callable(value)
                and not name.startswith("_")
                and (name in has or id(value) not in found)
            ):
                home = getattr(value, "__module__", None) or ""
                if module not in STANDARD or home.lstrip("_") == prefix:
                    found[id(value)] = f"{prefix}.{name}", name in has
    found |= {id(getattr(builtins, name)): (name, True) for name in BUILTINS}
    found |= {id(x): (x.__name__, True) for x in OURS}
    found |= {id(x): ("object", True) for x in (Source, abc.ABC, typing.Protocol)}
    return found


def library_name(value: Any) -> str | None:
    return _names().get(id(value), (None,))[0]


def supplied(function: Any) -> bool:
    """Whether a script has this function. None of those has a side effect."""
    name, has = _names().get(id(function), ("", False))
    return has and name not in ("print", "next", "np.fill_diagonal")
