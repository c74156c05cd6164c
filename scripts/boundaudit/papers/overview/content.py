"""What the report is made of. All text is plain, and a path starts from results/."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Badge(NamedTuple):
    """A verdict, and the words that follow it, such as "as printed"."""

    verdict: str
    of: str = ""


class Figure(NamedTuple):
    """The caption is `verbatim` if it has words of the user's."""

    path: str
    caption: str
    verbatim: bool = False


class Certificate(NamedTuple):
    title: str
    path: str


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A theorem of a paper, or a claim of the user's.

    A user's claim is stated by a `formula` in their own expressions, and `code` is what they wrote.
    In each of its `notes`, the lines after the first are laid out already.
    """

    title: str
    formula: str = ""
    statement: str = ""
    code: str = ""
    badges: Sequence[Badge] = ()
    notes: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    certificates: Sequence[Certificate] = ()
    tables: Sequence[Table] = ()


@dataclass(frozen=True, kw_only=True)
class Section:
    """A paper, a file of claims or a data set.

    Its `findings` stand at the head of the report, and its `introduction` under its own title. The
    `lesser` entries, the `further` figures and the `tables` are folded away. In a `verbatim`
    section the words are the user's, so x_i and x^2 are not set as subscript and power.
    """

    title: str
    findings: str = ""
    introduction: str = ""
    figures: Sequence[Figure] = ()
    entries: Sequence[Entry] = ()
    lesser: Sequence[Entry] = ()
    further: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    verbatim: bool = False
