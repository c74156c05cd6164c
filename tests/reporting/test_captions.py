"""A caption describes the panels that are drawn, and they show the cell of the verdict."""

import math
import re
from dataclasses import replace

import pandas as pd
import pytest
from scipy import stats

from boundaudit import InequalityClaim, Law, MeanClaim, Proof, RateClaim, Sample, TailClaim, spaces
from boundaudit.reporting.captions import caption
from boundaudit.reporting.figures import claim_figures
from boundaudit.reporting.points import points
from boundaudit.reporting.style import save, styled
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
    (beyond,) = (line for line in outcomes.lines if line.get_label() == "above")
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


def inequality(left, right, **where):
    return InequalityClaim(name="x", left=left, right=right, **where)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("values", [[1, 9e157], [1e-305, 1e307], [1e200, 1e250]])
def test_extreme_values_are_drawn_where_they_are(values, tmp_path):
    figure = figure_of(inequality(lambda x: x, lambda x: 2 * x, grid={"x": values}))
    save(figure, tmp_path / "figure.png")
    assert sorted(row["x"] for row in points(figure) if row["label"] == "measured") == values
    low, high = figure.axes[0].get_xlim()
    assert low <= values[0] and 2 * values[1] <= high


def test_an_infinite_bound_is_marked():
    figure = figure_of(inequality(lambda: 1, lambda x: x, grid={"x": [2, math.inf]}))
    assert "too large to draw" in {row["label"] for row in points(figure)}


def test_a_failure_too_small_to_see_is_written_out():
    figure = figure_of(inequality(lambda x: x, lambda: 1, grid={"x": [0.9999998, 1.0002, 1.5]}))
    (axes,) = figure.axes
    assert [text.get_text() for text in axes.texts] == ["0.0002 too high"]
    assert axes.get_xlim()[0] <= 0


def test_a_joint_event_is_named_and_has_no_quantiles():
    figure = figure_of(replace(COINS, also=lambda x: x[..., 0] > 0, probability=lambda: 0.45))
    assert [axes.get_xlabel() for axes in figure.axes] == [
        "P{statistic > threshold and the second condition}"
    ]


def test_the_title_counts_the_cells_of_a_search():
    claim = inequality(lambda x: x, lambda: 9, space={"x": spaces.integers(1, 5)})
    assert "consistent, after a search of 5 cells" in figure_of(claim).get_suptitle()


def test_the_title_of_a_solved_constant_gives_no_count_of_refuted_cells():
    space = {"x": spaces.reals(0, 1), "c": spaces.reals(0, 2)}
    title = figure_of(
        inequality(lambda x: x, lambda c: c, space=space, solve_for="c")
    ).get_suptitle()
    assert "solved for c: the claim fails at c = " in title and "refuted" not in title


def test_an_inconclusive_cell_does_not_look_decided():
    claim = MeanClaim(
        name="Cauchy",
        grid={"n": [1]},
        simulate=lambda rng, trials: abs(rng.standard_cauchy(trials)),
        lowest=0,
        bound=lambda: 40,
    )
    figure = figure_of(claim)
    assert "A hollow dot decides nothing" in caption(figure)
    assert "measured" not in {row["label"] for row in points(figure)}


def marks(axes, label):
    (line,) = (line for line in axes.lines if line.get_label() == label)
    return list(line.get_xdata())


@pytest.mark.parametrize(("event", "t"), [(">=", 10), (">=", 9.99), (">", 9.99)])
def test_an_attained_probability_leaves_no_slack_in_the_quantile(event, t):
    markov = TailClaim(
        name="Markov",
        grid={"t": [t]},
        sample=lambda: Sample(Law([0, 10], [0.75, 0.25]), 1),
        statistic=lambda x: x.sum(-1),
        threshold=lambda t: t,
        probability=lambda t: 2.5 / t,
        event=event,
    )
    figure = figure_of(markov)
    assert marks(figure.axes[-1], "measured") == marks(figure.axes[-1], "stated bound") == [t]
    assert "the stated probability is attained" in caption(figure)


@pytest.mark.parametrize(
    ("event", "at_least", "probability", "side", "gaps", "tie"),
    [
        (">", False, 0.1, "above", [1], False),
        (">=", False, 0.4, "at or above", [0, 1], True),
        (">=", True, 0.9, "below", [-1], False),
        (">", True, 0.6, "at or below", [-1, 0], True),
    ],
)
def test_a_tail_figure_names_the_side_that_fails(event, at_least, probability, side, gaps, tie):
    claim = TailClaim(
        name="two coins",
        grid={"n": [2]},
        sample=lambda n: Sample(Law([0, 1], [0.5, 0.5]), n),
        statistic=lambda x: x.sum(-1),
        threshold=lambda: 1,
        probability=lambda: probability,
        event=event,
        at_least=at_least,
    )
    figure = figure_of(claim)
    outcomes, _, quantiles = figure.axes
    assert outcomes.get_xlabel() == "statistic − threshold"
    assert marks(outcomes, side) == pytest.approx(gaps)
    assert f"A quantile {side} the threshold counts against" in caption(figure)
    assert [text.get_text() for text in quantiles.texts] == (["fails at a tie"] if tie else [])


@pytest.mark.parametrize(
    ("count", "change", "words"),
    [
        (46, {}, "in 20 of the 46 cells"),
        (5, {"assumes": lambda n: n > 1}, "in 3 of the 5 cells"),
        (5, {}, "a row for each cell"),
    ],
)
def test_the_caption_counts_the_cells_that_are_listed(count, change, words):
    claim = inequality(lambda n: n, lambda: 99, grid={"n": list(range(count))}, **change)
    assert words in caption(figure_of(claim))


@pytest.mark.parametrize("power", [0, 2])
def test_a_rate_says_when_a_logarithm_is_divided_out(power):
    claim = RateClaim(
        name="n log n",
        sizes=[100, 400, 1600, 6400],
        exponent=1,
        log_power=power,
        replicates=1,
        error=lambda size: size * math.log(size) ** power,
    )
    figure = figure_of(claim)
    slopes = figure.axes[1]
    assert list(slopes.lines[-1].get_ydata()) == pytest.approx([1, 1, 1])
    for text in (slopes.get_ylabel(), slopes.get_label(), figure.get_suptitle()):
        assert ("|log size|^2" in text.replace("\n", " ")) == bool(power)


def test_a_product_of_sizes_says_where_the_others_are_held():
    claim = RateClaim(
        name="h / n",
        sizes={"n": [10, 40, 160], "h": [0.4, 0.2, 0.1]},
        exponent={"n": -1, "h": 1},
        replicates=1,
        error=lambda n, h: h / n,
    )
    figure = figure_of(claim)
    by_n, _, by_h, _ = figure.axes
    assert by_n.get_ylabel() == "mean error at h = 0.2"
    assert by_h.get_ylabel() == "mean error at n = 40"
    assert marks(by_n, "measured") == [10, 40, 160]
    assert by_n.lines[0].get_ydata()[0] == pytest.approx(0.2 / 10)


def test_a_lower_bound_is_called_one():
    assert "stated lower bound (bar)" in caption(figure_of(replace(COINS, at_least=True)))
    assert "stated bound (bar)" in caption(figure_of(COINS))


def test_a_row_says_when_its_law_is_not_the_first_rows():
    laws = [Law([0, 1], [0.75, 0.25]), Law([0, 1], [0.5, 0.5])]
    figure = figure_of(inequality(lambda P, c: c * P.mean(), lambda: 9, grid={"P": laws, "c": [1]}))
    labels = [label.get_text() for label in figure.axes[-1].get_yticklabels()]
    assert labels == ["c=1", "another P, c=1"]


def test_an_identity_that_fails_in_reverse_names_the_lines_that_are_drawn():
    lines = [lambda a: a, lambda a: 2 * a, lambda a: 3 * a]
    cells = figure_of(Proof(name="p", grid={"a": [1, 2]}, lines=lines, equal=[1])).axes[-1]
    assert cells.get_xlabel() == "step 1, f0 = f1: f1 (measured) and f0 (bound)"
    assert sorted(marks(cells, "measured")) == [2, 4]


def test_a_quantile_beyond_the_draws_gets_no_dot():
    claim = TailClaim(
        name="Student",
        grid={"t": [2, 5]},
        simulate=lambda rng, trials: rng.standard_t(4, trials),
        threshold=lambda t: t,
        probability=lambda t: math.exp(-t * t / 2),
    )
    figure = figure_of(claim)
    drawn = [x for x in marks(figure.axes[-1], "measured") if not math.isnan(x)]
    assert drawn == pytest.approx([stats.t.isf(math.exp(-2), 4)], rel=0.05)
    assert "A row has no dot" in caption(figure)
