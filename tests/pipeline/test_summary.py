import math

import pytest

from boundaudit.pipeline.rows import write_rows
from boundaudit.pipeline.summary import MOST_RATES_LISTED, short_table, summary


def row(solve_for, side, critical):
    solved = {"solve_for": solve_for, "critical_side": side, "critical": critical}
    return {"claim": "a", "evidence": "exact", **solved}


PLAIN = row("", "", math.nan)


@pytest.mark.parametrize(
    ("side", "critical", "shown"),
    [
        ("at least", 0.3678794, ["certified witness", "c above 0.3678794"]),
        ("at most", 6, ["certified witness", "c below 6"]),
        ("", 10, ["exact", "fails for every c tried"]),
    ],
)
def test_a_solved_constant_is_a_bound_with_all_its_digits(tmp_path, side, critical, shown):
    write_rows(path := tmp_path / "verdicts.csv", [row("c", side, critical), PLAIN])
    rows = [["a", *shown], ["a", "exact", ""]]
    assert short_table(path) == (["claim", "evidence", "solved"], rows)


def test_with_no_solved_constant_its_column_is_left_out(tmp_path):
    write_rows(path := tmp_path / "verdicts.csv", [PLAIN])
    assert short_table(path) == (["claim", "evidence"], [["a", "exact"]])


def test_a_few_rates_are_named_and_many_are_counted(tmp_path):
    def with_rates(count):
        write_rows(tmp_path / "rates.csv", [{"claim": "descent", "verdict": "slower"}] * count)
        return summary(tmp_path)

    write_rows(tmp_path / "verdicts.csv", [])
    assert with_rates(0) == ""
    assert "descent  slower" in with_rates(1)
    assert with_rates(MOST_RATES_LISTED + 1) == f"Rates: {MOST_RATES_LISTED + 1} slower"


def test_no_looseness_of_one_stands_beside_a_refutation(tmp_path):
    cases = [("refuted", 1.0), ("refuted", 0.99999), ("refuted", 0.5), ("consistent", 1.0)]
    rows = [{"verdict": verdict, "looseness": looseness} for verdict, looseness in cases]
    write_rows(path := tmp_path / "verdicts.csv", rows)
    _, table = short_table(path)
    assert [math.isnan(looseness) for _, looseness in table] == [True, True, False, False]
