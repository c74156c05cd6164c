"""A caption describes the panels that are drawn, and they show the cell of the verdict."""

import math
import re
from dataclasses import replace

import pandas as pd
import pytest

from boundaudit import InequalityClaim, Law, Sample, TailClaim, spaces
from boundaudit.reporting.captions import caption
from boundaudit.reporting.figures import claim_figures
from boundaudit.reporting.style import styled
from boundaudit.reporting.tables import Tables
from boundaudit.search.audit import Options, audit

COINS = TailClaim(
    name="coins",
    grid={"n": [4, 9], "t": [0.5, 1.5]},
    sample=lambda n: Sample(Law([-1, 1], [0.5, 0.5]), n),
    statistic=lambda x, n: x.sum(-1) / n**0.5,
    threshold=lambda t: t,
    probability=lambda t: math.exp(-2 * t * t) / 4,
)


def figure_of(claim, crossings=True):
    tables = Tables(crossings=crossings)
    tables.add(audit(claim, Options()))
    with styled():
        ((_, figure),) = claim_figures({name: pd.DataFrame(tables[name]) for name in tables})
    return figure


def test_the_outcomes_are_those_of_the_witness_and_not_of_the_worst_cell():
    verdict = audit(COINS, Options())
    assert verdict.witness == {"n": 4, "t": 0.5} != verdict.survey.worst.cell
    figure = figure_of(COINS)
    outcomes, cells, _ = figure.axes
    assert cells.get_yticklabels()[0].get_text() == "n=4, t=0.5"
    (beyond,) = (line for line in outcomes.lines if line.get_label() == "beyond")
    assert list(beyond.get_ydata()) == pytest.approx([4 / 16, 1 / 16])
    assert re.findall(r"\((\w)\) ", caption(figure)) == ["a", "b", "c"]
    assert "The first row is the cell that is shown above." in caption(figure)


def test_cells_that_mark_no_decisive_one_are_still_drawn():
    assert "a row for each cell" in caption(figure_of(COINS, crossings=False))


def test_a_growing_constant_has_its_own_caption():
    claim = InequalityClaim(
        name="root",
        space={"n": spaces.integers(2, 10**6, log=True)},
        left=lambda n: n**0.5,
        right=lambda: 1,
        up_to_constant=True,
        limits={"n": math.inf},
    )
    words = caption(figure_of(claim))
    assert words.startswith("(a) The least constant that the bound needs, as n nears its limit.")
    assert "fails" not in words


@pytest.mark.parametrize("change", [{"probability": lambda: 2}, {"assumes": lambda n: n > 9}])
def test_a_claim_that_is_vacuous_or_out_of_scope_has_no_caption(change):
    assert caption(figure_of(replace(COINS, **change))) == ""
