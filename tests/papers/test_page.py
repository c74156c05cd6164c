"""The generated pages, on a few verdicts of their own."""

import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from PIL import Image

from boundaudit import InequalityClaim, Proof, RateClaim, spaces
from boundaudit.papers.audits import Audit, Fault, Label, Levels, audit_all, outline
from boundaudit.papers.overview.page import page
from boundaudit.papers.overview.report import report
from boundaudit.papers.overview.search import exposed, refutations
from boundaudit.papers.overview.sections import _claim_findings
from boundaudit.papers.overview.words import caption, words_of
from boundaudit.papers.registry import PAPERS, all_audits
from boundaudit.papers.yan2009 import lemma2_3, theorem2_2
from boundaudit.pipeline.accounts import write_accounts
from boundaudit.pipeline.files import Inputs
from boundaudit.pipeline.frames import labelled
from boundaudit.pipeline.rows import write_rows
from boundaudit.reporting.outcomes import outcome
from boundaudit.search.audit import Options, audit

TEMPLATE = (Path(__file__).parents[2] / "workflow/report/report.html").read_text("utf-8")
CERTIFICATE = "certificates/yan2009-theorem2_2.certificate.py"
STUDY = {"papers": ["yan2009"], "claims": [], "datasets": [], "example": False, "article": True}
STUDY |= {"experiments": [], "figures": [], "kinds": ["png"], "seed": 1, "alpha": 0.001}


def false_claim(name):
    return InequalityClaim(name=name, cases=[{"t": 2}], left=lambda t: t, right=lambda t: 1)


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    """Of Yan: a false result, a true one, a baseline, and a claim whose constant we chose."""
    folder = tmp_path_factory.mktemp("results")
    small = [replace(x, claim=replace(x.claim, cases=x.claim.cases[1:])) for x in theorem2_2.AUDITS]
    chosen = Audit(false_claim("yan2009.chosen"), lambda *_: [{"t": 3}], Fault("substance", "Ours"))
    audits = [*small, *lemma2_3.AUDITS, chosen, Audit(false_claim("baseline.x"), lambda *_: [])]
    labels = [*theorem2_2.LABELS, *lemma2_3.LABELS, Label("yan2009.chosen", "X", our_constant=True)]
    rows = [outcome(x).rows()["verdicts"][0] for x in audit_all(audits, Options(), Levels(), {})]
    write_rows(
        folder / "verdicts.csv", [x | {"source": "yan2009", "search_space": ""} for x in rows]
    )
    write_rows(folder / "outline.csv", outline("yan2009", "Yan", audits, labels))
    rate = {"claim": "yan2009.theorem2_2.joint", "source": "yan2009", "setting": "", "against": "N"}
    rate |= {"exponent": -0.5, "slope": -0.4, "low": -0.6, "high": -0.2, "doubt": "wide"}
    write_rows(folder / "rates.csv", [rate | {"verdict": x} for x in ("sharp", "inconclusive")])
    (folder / "certificates").mkdir()
    (folder / CERTIFICATE).write_text("assert 1 < 2\n# =====\nthe second part")
    (folder / "figures").mkdir()
    for name in ("tails", "theorem2_2"):
        Image.new("RGB", (30, 20)).save(folder / f"figures/{name}.png", dpi=(150, 150))
    return [folder / f"{name}.csv" for name in ("verdicts", "outline", "rates")]


@pytest.mark.parametrize("paper", PAPERS)
def test_the_words_name_claims_and_figures_that_exist(paper):
    words, claims = words_of(paper), {each.claim.name for each in all_audits()}
    root = Path(lemma2_3.__file__).parents[1]
    figures = {path.stem: path.parts[-3] for path in root.glob("*/captions/*.rst")}
    for result in [*words.results.values(), *words.lesser.values()]:
        assert set(result.claims) <= claims
        assert all(caption(figures[name], name) for name in result.figures)
    assert words.opening in {"", *figures}


def test_a_row_has_the_computed_verdict_and_links_to_its_source(paths):
    study = SimpleNamespace(**STUDY, options=" --configfile mine.yaml")
    text = page(study, Inputs(paths, study))
    false, true = (x for x in text.splitlines() if re.match(r"\| \*\*Yan, \w+ 2\.[23]", x))

    assert "**refuted** as printed (slip)" in false and "**consistent** as repaired" in false
    assert "0.01463, where at most 0.01003" in false
    assert "**consistent** as printed" in true and "refuted" not in true
    assert f"({CERTIFICATE})" in false and "certificates/" not in true
    assert words_of("yan2009").findings in text
    commands = re.findall("`(?:snakemake|boundaudit) (.*?)`", text)
    assert len(commands) == 2 + len(words_of("yan2009").results)
    assert all(re.fullmatch(r"run \w+ --configfile mine.yaml", command) for command in commands)
    (link,) = re.findall(r"\[lemma2_3.py\]\((.*?)\)", true)
    assert (paths[0].parent / unquote(link)).samefile(lemma2_3.__file__)


def test_neither_a_baseline_nor_a_constant_of_ours_counts_against_a_paper(paths):
    verdicts = labelled(Inputs(paths, SimpleNamespace()), "verdicts")
    assert (verdicts["verdict"] == "refuted").sum() == 3
    assert list(refutations(verdicts)["claim"]) == ["yan2009.theorem2_2"]
    assert verdicts.set_index("claim")["plain_grid"]["yan2009.chosen"] == "refuted"
    assert not exposed(verdicts).set_index("fault")["grid"]["Ours"]


def test_the_report_opens_with_the_findings_and_needs_no_other_file(paths):
    figures = [("tails", "yan2009"), ("theorem2_2", "yan2009")]
    study = SimpleNamespace(**STUDY | {"figures": figures})
    text = report(study, Inputs(paths, study), TEMPLATE)

    opening = text.partition("<h2")[0]
    assert opening.index("That is right.") < opening.index("<img") < opening.index("<table")
    assert "1 sharp and 1 inconclusive" in opening and "may be the transcription" in opening
    assert 'href="paper.pdf"' in opening
    assert [x[:5] for x in re.findall('src="(.*?)"', text)] == ["data:"] * len(figures)
    assert set(re.findall('href="#(.*?)"', text)) <= set(re.findall('id="(.*?)"', text))
    assert "assert 1 &lt; 2" in text and "the second part" not in text
    assert "Yan, X (our constant)" in text  # no words name this claim
    assert "E<sub>z</sub>(f)" in text and "N<sup>−θ</sup>" in text
    assert not re.search(r"yan2009\.|problem =|False", text)


def report_on(claim, tmp_path):
    verdict = outcome(audit(claim, Options()))
    for folder in ("judged", "figures"):
        (tmp_path / folder / "claims/mine").mkdir(parents=True)
    write_accounts(tmp_path / "judged/claims/mine/report", [(claim, verdict)], Path(__file__))
    (tmp_path / "figures/claims/mine/captions.json").write_text("{}")
    paths = [tmp_path / "verdicts.csv", tmp_path / "rates.csv"]
    for path in paths:
        write_rows(path, [row | {"source": "<i>.py"} for row in verdict.rows().get(path.stem, [])])
    study = SimpleNamespace(**STUDY | {"papers": [], "claims": [("mine", "<i>.py")]})
    return report(study, Inputs(paths, study), TEMPLATE)


def test_the_witness_comes_before_the_law_of_the_worst_failure(tmp_path):
    claim = InequalityClaim(
        name="variance",
        space={"P": spaces.laws(0, 1)},
        left=lambda P: P.var(),
        right=lambda P: P.mean() ** 2,
    )
    text = report_on(claim, tmp_path)

    assert text.index("P below") < text.index("The witness:") < text.index("The worst failure")
    assert "<dt>Out-of-scope" not in text


def test_a_rare_verdict_is_explained_where_it_is_given(tmp_path):
    claim = replace(false_claim("never"), assumes=lambda: False)
    assert "<dt>Out-of-scope" in report_on(claim, tmp_path)


def test_a_users_text_stays_text(tmp_path):
    text = report_on(false_claim("<script>x_i</script> & {{ 1 }}"), tmp_path)

    assert "“&lt;script&gt;x_i&lt;/script&gt; &amp; {{ 1 }}” is refuted." in text
    assert "<script>" not in text and "<i>" not in text
    assert "t ≤ 1" in text and "assert fails" in text


def test_the_name_of_an_argument_is_set_as_code(tmp_path):
    text = report_on(replace(false_claim("never"), assumes=lambda: False), tmp_path)
    assert "No cell meets <code>assumes</code>." in text


def test_a_rate_in_two_sizes_is_counted_once(tmp_path):
    claim = RateClaim(
        name="blocks",
        sizes={"N": [16, 64, 256, 1024], "m": [1, 4, 16, 64]},
        exponent={"N": -0.5, "m": 0.5},
        error=lambda N, m: (m / N) ** 0.5,
    )
    opening = report_on(claim, tmp_path).partition("<table")[0].partition("<body>")[2]
    assert "This file has one claim. “blocks” is sharp." in opening
    assert opening.count("sharp") == 1


def test_the_findings_give_a_solved_constant(tmp_path):
    claim = InequalityClaim(
        name="square",
        space={"x": spaces.integers(0, 2), "c": spaces.integers(0, 10)},
        left=lambda x: x * x,
        right=lambda c: c,
        solve_for="c",
    )
    text = report_on(claim, tmp_path)
    opening = text.partition("<details")[0]  # the page goes on to show this very function
    assert "In “square”, c must be at least 4 " in opening
    assert "“square” is consistent" not in opening
    assert "consistent</span> (solving for c)" in text


def test_the_findings_say_that_a_proofs_conclusion_was_not_refuted(tmp_path):
    proof = Proof(name="chain", grid={"t": [1]}, lines=[lambda t: t, lambda: 0, lambda: 2])
    words = "In “chain”, step 1 is false, but no counterexample to the conclusion was found."
    assert words in report_on(proof, tmp_path)


def test_the_findings_name_refuted_claims_however_many_there_are():
    refuted = {"verdict": "refuted", "failed": True, "solve_for": "", "false_step": None}
    accounts = [SimpleNamespace(title=title, **refuted) for title in "abcdefg"]
    assert "“d”, “e” and 2 more are refuted." in _claim_findings(accounts)
