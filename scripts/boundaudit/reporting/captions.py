"""A figure's caption, made of a sentence from each of its panels.

The code that draws a panel gives the sentence, so a caption describes only what is drawn.
"""

from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from boundaudit.reporting.style import panel_letters, panels_of


def explain(axes: Axes, sentence: str) -> None:
    """Keep the panel's sentence in the label of its axes, which Matplotlib does not draw."""
    axes.set_label(sentence)


def caption(figure: Figure) -> str:
    """Neighbours with one sentence share it. A figure with no panel has no caption."""
    letters, parts = panel_letters(figure), []
    drawn = [axes for axes in panels_of(figure) if axes.has_data()]
    for sentence, panels in groupby(drawn, key=Axes.get_label):
        named = ", ".join(letters[axes] for axes in panels if axes in letters)
        parts.append(f"({named}) {sentence}" if named else str(sentence))
    return " ".join(parts)
