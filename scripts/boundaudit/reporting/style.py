"""One look for every figure, and files that repeat byte for byte."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
from anyascii import anyascii
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

Look = dict[str, Any]  # keyword arguments of `Axes.plot`, which Matplotlib leaves untyped

BLACK, GREY = "#222222", "#888888"
# Okabe and Ito's colours, which stay apart under colour blindness. Line styles repeat the code.
MEASURED: Look = {"color": BLACK, "marker": "o", "linestyle": "-"}
PRINTED: Look = {"color": "#D55E00", "linestyle": "--"}
REPAIRED: Look = {"color": "#0072B2", "linestyle": "-."}
GUIDE: Look = {"color": GREY, "linestyle": ":"}
FORMS = {"printed": PRINTED, "repaired": REPAIRED}
_CYCLE = ["#009E73", "#E69F00", "#CC79A7", "#56B4E9", BLACK, "#999933", "#882255"]
SERIES = [f"C{index}" for index in range(len(_CYCLE))]  # so that a user's style can change them
MARKERS = "os^Dv<P"
FULL_WIDTH = 7.2  # inches: the text of a two-column page
SMALL_FONT = 7  # points: the least that journals accept

_DEFAULTS = {
    "axes.prop_cycle": f"cycler(color={_CYCLE})",
    "font.size": 8.5,
    "axes.formatter.useoffset": False,  # with an offset, 0.9999998 and 1 read as 8 and 10
    "axes.titlesize": 9,
    "axes.titley": 1.0,  # to find a free place for each title would measure every tick again
    "figure.titlesize": 9,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "figure.dpi": 150,  # so that the layout measures the text as it is drawn
    "savefig.dpi": 150,
    "pdf.fonttype": 42,
}
# A user's style sheet cannot change these. Other values would change a figure's width or its
# bytes, hand a user's text to LaTeX as it stands, or lay the figure out again for each file.
_FIXED = {
    "savefig.bbox": "standard",
    "svg.hashsalt": "0",
    "text.usetex": False,
    "pgf.texsystem": "pdflatex",
    "pgf.rcfonts": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}
_WITHOUT_DATE = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


@contextmanager
def styled(width: float = FULL_WIDTH, sheet: str | Path | None = None) -> Iterator[None]:
    """Draw and save inside this context, at `width` inches. A matplotlibrc file is ignored."""
    with matplotlib.style.context(_DEFAULTS, after_reset=True):
        if sheet:
            matplotlib.style.use(Path(sheet))
            # DejaVu Sans supplies the letters that the sheet's font lacks.
            matplotlib.rc("font", family=[*matplotlib.rcParams["font.family"], "DejaVu Sans"])
        matplotlib.style.use(_FIXED)
        matplotlib.rc("figure", figsize=(width, width))  # each figure chooses its own height
        yield


def colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def series(index: int) -> Look:
    """The colour and the marker of one curve among several."""
    return {"color": colour(index), "marker": marker(index)}


def banded(
    axes: Axes, x: ArrayLike, mean: ArrayLike, low: ArrayLike, high: ArrayLike, **look: Any
) -> None:
    """A curve inside the band of its uncertainty."""
    (line,) = axes.plot(x, mean, **look)
    axes.fill_between(np.asarray(x, float), low, high, color=line.get_color(), alpha=0.2, lw=0)


def printable(text: object) -> str:
    """Spell in Latin letters what the font lacks, and turn control characters into spaces."""
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    lines = []
    for line in str(text).split("\n"):
        spelt = "".join(c if font.get_char_index(ord(c)) else anyascii(c) for c in line)
        lines.append("".join(c if c.isprintable() else " " for c in spelt))
    return "\n".join(lines)


def plain(text: object) -> str:
    """A user's text, which Matplotlib must not read as mathematics."""
    return printable(text).replace("$", r"\$")


def panels_of(figure: Figure) -> list[Axes]:
    """The figure's axes, without those of its colour bars."""
    coloured = [mark for axes in figure.axes for mark in [*axes.images, *axes.collections]]
    bars = [mark.colorbar.ax for mark in coloured if mark.colorbar]
    return [axes for axes in figure.axes if axes not in bars]


def panel_letters(figure: Figure) -> dict[Axes, str]:
    """The letter by which a caption names each panel. A single panel has none."""
    drawn = [axes for axes in panels_of(figure) if axes.has_data()]
    return dict(zip(drawn, ascii_lowercase, strict=False)) if len(drawn) > 1 else {}


def save(figure: Figure, *paths: str | Path) -> None:
    """Letter the panels, and write a file in the format of each path's suffix."""
    for axes, letter in panel_letters(figure).items():
        axes.title.set_text(f"({letter}) {axes.get_title()}".strip())
    # The layout is computed once here. Otherwise each file would cost a second drawing.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    for path in paths:
        figure.savefig(path, metadata=_WITHOUT_DATE.get(Path(path).suffix))
