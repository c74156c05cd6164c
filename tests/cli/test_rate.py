import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

CLEAN = "n,error\n100,0.11\n400,0.048\n1600,0.026\n6400,0.0122\n25600,0.0063\n"
ROWS = [line.split(",") for line in CLEAN.splitlines()[1:]]


@pytest.fixture
def rate(cli):
    def run(content, *more, exponent="-1/2"):
        Path("runs.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        columns = ["--size", "n", "--error", "error"]
        return cli("rate", "runs.csv", *columns, "--exponent", exponent, "--json", *more)

    return run


def test_one_row_a_size_matches_a_regression(rate):
    record = json.loads(rate(CLEAN, "--alpha", 0.05).out)
    x, y = np.log(np.loadtxt(CLEAN.splitlines()[1:], delimiter=",")).T
    fit = stats.linregress(x, y)
    assert record["slope"] == pytest.approx(fit.slope)
    assert record["interval"] == pytest.approx(stats.t.interval(0.95, 3, fit.slope, fit.stderr))
    assert record["local_slopes"] == pytest.approx(np.diff(y) / np.diff(x))


@pytest.mark.parametrize(
    ("exponent", "verdict", "status"),
    [
        ("-5e-1", "sharp", 0),
        ("-0.25", "faster", 0),
        ("-1", "slower", 1),
        ("-0.6", "inconclusive", 0),
    ],
)
def test_verdict_and_status(rate, exponent, verdict, status):
    result = rate(CLEAN, "--tolerance", 0.1, "--alpha", 0.05, exponent=exponent)
    record = json.loads(result.out)
    assert (record["verdict"], result.status) == (verdict, status)
    assert bool(record["advice"]) == (verdict == "inconclusive")


def test_a_table_with_no_header_has_columns_by_number(cli):
    Path("t").write_text("10 0.1\n20 0.025\n40 0.00625\n")
    words = ["rate", "t", "--exponent", -2, "--json", "--error", 2, "--size"]
    record = json.loads(cli(*words, 1).out)
    assert (record["verdict"], record["sizes"]) == ("sharp", [10, 20, 40])
    assert "no header" in cli(*words, 10).err


def test_lines_above_the_header_are_reported(rate):
    assert "2 line(s)" in rate("Runs\n50,0.2\n" + CLEAN).err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("0.048", "0"), "row 3, column 'error': 0 is not positive"),
        ("\n" + CLEAN.replace("0.048", "-1"), "row 4, column 'error': -1 is not positive"),
        (CLEAN.replace("1600", "many"), "row 4, column 'n': 'many'"),
        ("n,error\n1,1\n1.0,2\n2,1\n", "a rate needs 3 distinct sizes, not 2"),
        (CLEAN.replace("100,", "0,"), "row 2, column 'n': 0 is not positive"),
        ("n,error\n1000,1\n1000.0001,2\n2000,1\n", "needs 3 distinct sizes, not 2"),
    ],
)
def test_bad_input_is_named(rate, content, message):
    result = rate(content)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_missing_file_is_refused(cli):
    missing = cli("rate", "no.csv", "--size", "n", "--error", "e", "--exponent", 1)
    assert missing.status == 2
    assert "no.csv" in missing.err


def nested_rows():
    """Each run has a factor of its own, which cancels from the slope only if runs are paired."""
    rng = np.random.default_rng(0)
    rows = [
        f"{method},{run},{n},{factor * n**power * rng.uniform(0.99, 1.01)}"
        for method, power in [("a", -0.5), ("b", -0.25)]
        for run, factor in enumerate(rng.lognormal(size=10))
        for n in [10, 100, 1000]
    ]
    return ["method,run,n,error", *rng.permutation(rows)]


def test_groups_and_nested_runs(rate):
    table = "\n".join(nested_rows())
    paired = rate(table, "--group", "method", "--nested", "run", "--latex", "t/t")
    verdicts = {row["group"]["method"]: row["verdict"] for row in json.loads(paired.out)}
    assert (verdicts, paired.status) == ({"a": "sharp", "b": "slower"}, 1)
    assert re.search(r"method=\S*b & \S*slower", Path("t/t").read_text())
    apart = json.loads(rate(table, "--group", "method").out)
    assert next(row for row in apart if row["claim"] == "method=a")["verdict"] == "inconclusive"


def test_nested_runs_must_cover_each_size_once(rate):
    rows = nested_rows()
    assert "has a second run at its size" in rate("\n".join(rows), "--nested", "run").err
    assert (
        "has no run at some"
        in rate("\n".join(rows[:-1]), "--nested", "run", "--group", "method").err
    )


def table(sizes, errors):
    return "n,error\n" + "".join(f"{n},{error}\n" for n, error in zip(sizes, errors, strict=True))


def test_aligned_columns_may_have_a_space_in_a_name(cli):
    Path("t").write_text("cells    max error\n" + "".join(f"{n:>5}  {e:>11}\n" for n, e in ROWS))
    words = ["rate", "t", "--size", "cells", "--exponent", "-0.5", "--json", "--error"]
    assert json.loads(cli(*words, "max error").out)["means"] == [float(e) for _, e in ROWS]
    assert "does a name hold a space?" in cli(*words, "error").err


def test_a_first_order_method_stated_as_second_order_fails(rate):
    steps = 0.1 / 2 ** np.arange(5)
    result = rate(table(steps, 3 * steps), exponent=2)
    record = json.loads(result.out)
    assert (record["verdict"], record["toward"], result.status) == ("slower", "zero", 1)
    upwards = json.loads(rate(table(steps, 3 * steps), "--toward", "infinity", exponent=2).out)
    assert upwards["verdict"] == "faster"
    assert "--toward zero" in upwards["notes"][0]


def test_the_floor_the_logarithm_and_the_quantile_reach_the_fit(rate):
    sizes = 10.0 ** np.arange(5, 10)
    floored = table(sizes, 2 + 40 * sizes**-0.3)
    assert "--floor fit" in json.loads(rate(floored, exponent=-0.3).out)["notes"][0]
    for floor in ("2", "fit"):
        record = json.loads(rate(floored, "--floor", floor, exponent=-0.3).out)
        assert (record["slope"], record["floor"]) == pytest.approx((-0.3, 2))
    assert "row 5, column 'error': 2.15924 is not above" in rate(floored, "--floor", 2.2).err

    logarithmic = table(sizes, (sizes * np.log(sizes)) ** -0.5)
    assert json.loads(rate(logarithmic, "--log-power", "-1/2").out)["slope"] == pytest.approx(-0.5)

    runs = np.outer(sizes**-0.5, np.arange(101))
    record = json.loads(rate(table(sizes.repeat(101), runs.ravel()), "--quantile", 0.9).out)
    assert record["means"] == pytest.approx(90 * sizes**-0.5)
    assert "needs 36 runs at each size, not 1" in rate(CLEAN, "--quantile", 0.9).err


def test_rows_and_sizes_can_be_chosen_and_the_rest_are_counted(rate):
    rows = [f"{n},{error},2.0" for n, error in [(0, "NaN"), *ROWS, (10**6, "")]]
    content = "\n".join(["n,error,p", *rows, "100,?,3"])
    result = rate(content, "--where", "p=2", "--from", 100, "--to", 25600)
    assert json.loads(result.out) == json.loads(rate(CLEAN).out) | {"rows_left_out": 2}
    assert "--where left out 1 of 8 rows" in result.err
    assert "left out 2 of 7 rows by their size" in result.err
    assert "no row has p=4; there are: 2.0, 3" in rate(content, "--where", "p=4").err
    assert "the sizes run from 100 to 25600" in rate(CLEAN, "--from", 1e6).err


def test_errors_of_zero_count_where_the_mean_is_positive(rate):
    record = json.loads(rate(CLEAN + "".join(f"{n},0\n" for n, _ in ROWS)).out)
    assert record["means"] == pytest.approx([float(error) / 2 for _, error in ROWS])


@pytest.mark.parametrize(
    ("bad", "message"),
    [("b,1,1\nb,2,1\n", "needs 3"), ("b,1,1\nb,2,nan\nb,3,1\n", "row 8, column 'error'")],
)
def test_a_bad_group_is_named_and_the_others_are_fitted(rate, bad, message):
    good = "".join(f"a,{n},{error}\n" for n, error in ROWS)
    result = rate(f"g,n,error\n{good}{bad}", "--group", "g")
    assert ([row["claim"] for row in json.loads(result.out)], result.status) == (["g=a"], 2)
    assert "g=b: " in result.err
    assert message in result.err


def test_no_repeated_option_is_dropped(rate):
    content = "n,error,H1\n" + "".join(f"{n},{n**-2},{1 / n}\n" for n in [10, 20, 40])
    same = json.loads(rate(content, "--error", "H1", exponent=-2).out)
    assert {row["claim"]: row["verdict"] for row in same} == {"error": "sharp", "H1": "slower"}
    own = json.loads(rate(content, "--error", "H1", "--exponent", "-1/1", exponent=-2).out)
    assert [row["verdict"] for row in own] == ["sharp", "sharp"]
    assert "once for each --size" in rate(content, "--size", "H1").err
    assert "--floor is given twice" in rate(content, "--floor", 0, "--floor", 1).err
    assert "once for each --error" in rate(content, "--exponent", 1).err


def test_hundreds_of_sizes_print_on_one_screen(cli):
    rounds = np.arange(1, 901)
    Path("t").write_text(table(rounds, 3 * rounds**0.5 - 2))
    result = cli("rate", "t", "--size", "n", "--error", "error", "--exponent", 0.5)
    assert len(result.out.splitlines()) <= 24
    assert all(text in result.out for text in ("sharp", "900 sizes", "towards infinity"))


def test_the_advice_on_a_stall_leaves_the_dip_out(rate):
    steps = 0.1 / 2 ** np.arange(5)
    content = table([*steps, 0.003125, 0.001], [*steps**2, 3e-7, 1e-5])
    assert "give --from 0.00625." in json.loads(rate(content, exponent=2).out)["advice"]
    assert json.loads(rate(content, "--from", 0.00625, exponent=2).out)["verdict"] == "sharp"


def two_sizes(pairs):
    rows = [f"{n},{d},{1.7 + 400 * n**-0.5 + 40 * d**-0.3}\n" for n, d in pairs]
    return "n,D,error\n" + "".join(rows)


def test_a_rate_in_two_sizes_has_every_output(rate):
    content = two_sizes((10**i, 10**j) for i in range(3, 8) for j in range(3, 8))
    words = ["--size", "D", "--exponent", -0.4, "--sum", "--floor", "fit"]
    result = rate(content, *words, "--from", "D=1e4", "--figures", "f", "--latex", "t.tex")
    record = json.loads(result.out)
    assert (record["verdict"], result.status, record["runs"]) == ("slower", 1, 20)
    assert record["verdicts"] == {"n": "sharp", "D": "slower"}
    assert record["slope"] == pytest.approx({"n": -0.5, "D": -0.3})
    assert record["floor"] == pytest.approx(1.7)
    assert sorted(path.name for path in Path("f").iterdir()) == ["error.pdf", "error.png"]
    assert "slower as D goes from" in Path("t.tex").read_text()
    assert "as in --from n=" in rate(content, *words, "--from", 1e4).err


def test_sizes_that_move_together_get_a_message(rate):
    content = two_sizes((10**i, round(20 * 10 ** (0.7 * i))) for i in range(1, 8))
    for form in ([], ["--sum"]):
        result = rate(content, "--size", "D", "--exponent", -0.3, *form)
        assert (result.status, result.out) == (2, "")
        assert "n and D move together" in result.err


def test_the_manual_shows_what_the_command_prints(cli):
    page = (Path(__file__).parents[2] / "docs/rates.md").read_text()
    Path("steps.csv").write_text(page.split("```text\n")[1].split("```")[0])
    command, shown = page.split("$ boundaudit ")[1].split("```")[0].split("\n", 1)
    assert cli(*command.split()).out == shown


@pytest.mark.parametrize("gaps", ["102400,\n409600,\n", "200,NA\n409600,-\n"])
def test_a_run_with_gaps_is_judged_on_its_rows(rate, gaps):
    notes = ["Left out 2 row(s) in which the error is missing."]
    expected = json.loads(rate(CLEAN).out) | {"rows_left_out": 2, "notes": notes}
    assert json.loads(rate(CLEAN + gaps).out) == expected


def test_a_run_that_diverged_is_not_left_out(rate):
    assert "if the run did not diverge" in rate(CLEAN + "102400,NaN\n").err


@pytest.mark.parametrize("header", ["#n error\n", "# n error\n#-------\n", "% n error\n"])
def test_a_header_may_stand_behind_a_remark_mark(rate, header):
    rows = "".join(f"{n} {n**-2}\n" for n in (10, 20, 40, 80))
    assert json.loads(rate(f"{header}{rows}# done\n", exponent=-2).out)["verdict"] == "sharp"


@pytest.mark.parametrize("floor", ["0.9", "fit"])
def test_values_may_rise_to_their_limit(rate, floor):
    sizes = 5 * 3 ** np.arange(6)
    content = table(sizes, 0.9 - 1.3 / sizes)
    record = json.loads(rate(content, "--floor", floor, "--figures", "f", exponent=-1).out)
    assert (record["verdict"], record["floor"]) == ("sharp", pytest.approx(0.9))
    assert record["local_slopes"] == pytest.approx([-1] * 5)
    assert json.loads(rate(content, "--floor", floor, exponent=-2).out)["verdict"] == "slower"
    assert "is not below the floor 0.89" in rate(content, "--floor", 0.89).err


@pytest.mark.parametrize("rows", ["-1,-2\n-2,-4\n-3,-6\n", "1,-0.5\n2,-1\n3,-1.5\n"])
def test_logarithms_are_named(rate, rows):
    assert "looks like logarithms" in rate("n,error\n" + rows).err


def test_a_column_for_each_seed_is_judged_as_a_row_for_each_run(cli):
    sizes = 100 * 2 ** np.arange(8)
    errors = np.random.default_rng(0).lognormal(0, 0.1, (8, 10)) / np.sqrt(sizes)[:, None]
    names = " ".join(f"seed{seed}" for seed in range(10))
    np.savetxt("wide", np.c_[sizes, errors], header=f"n {names}")
    rows = [(sizes[row], seed, error) for (row, seed), error in np.ndenumerate(errors)]
    np.savetxt("long", rows, header="n seed error")
    words = ["--size", "n", "--exponent", -0.5, "--json", "--error"]
    wide = json.loads(cli("rate", "wide", *words, "seed*").out)
    long = json.loads(cli("rate", "long", *words, "error", "--nested", "seed").out)
    assert (wide["verdict"], wide["runs"]) == ("sharp", 80)
    assert wide["interval"] == pytest.approx(long["interval"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("n,100,400,1600\nerror,0.1,0.05,0.025\n", "along a row"),
        ("seed,100,400,1600\n0,0.1,0.05,0.02\n1,0.11,0.04,0.03\n", "along a row"),
        ("n & 1/4 & 1/8 & 1/16\nerror & 0.1 & 0.05 & 0.025\n", "along a row"),
        (",error,error\n,mean,std\nn,,\n100,0.1,0.01\n400,0.05,0.01\n", "several rows"),
        ("n,error\nsamples,metres\n100,0.1\n400,0.05\n1600,0.025\n", "several rows"),
        ("method,N,loss,time\nA,100,0.1,3\nA,400,0.05,9\n", "no column 'error'"),
    ],
)
def test_a_table_of_another_shape_is_named(rate, content, cause):
    result = rate(content)
    assert result.status == 2
    assert cause in result.err
