"""The whole smoke study, and variants of it. They take minutes: `make test-long` collects them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zlib
from urllib.parse import unquote

import pytest

from boundaudit.papers.registry import all_audits
from boundaudit.papers.witness import explain
from boundaudit.pipeline.rows import read_rows

HAS_TEX = bool(shutil.which("latexmk"))


@pytest.fixture(scope="module")
def smoke(new_project):
    project = new_project()
    project.follow_the_recipes()
    scratch = project.folder.parent / ("long" * 25)  # longer than the path of a socket may be
    scratch.mkdir()
    project.output = project.run("--cores", "8", TMPDIR=str(scratch))
    return project


@pytest.fixture
def copy(smoke, request):
    return smoke.clone(re.sub(r"\W", "", request.node.name))


def table(project, name):
    return read_rows(project.results / f"{name}.csv")


def test_each_stored_witness_refutes_its_claim_alone(smoke):
    for row in table(smoke, "verdicts").query("verdict == 'refuted'").itertuples():
        if row.claim in ("yan2009.toy", "95%"):
            continue
        assert ": refuted" in explain(row.claim, row.part, json.loads(row.witness))


def test_a_users_claims_join_the_figures(smoke):
    drawn = {path.name for path in (smoke.results / "figures/claims/my-claims").glob("*.png")}
    assert drawn == {"1-95.png", "2-Теорема-ą-𝔼-定理.png", "3-swiss_roll-co.png"}
    assert "Glyph" not in smoke.output


@pytest.mark.parametrize("name", ["wang2017", "yan2009", "counterexample"])
def test_a_notebook_has_its_formulas_and_figures_and_loads_nothing(smoke, name):
    page = (smoke.results / f"notebooks/{name}.html").read_text()
    assert 'display="block"' in page
    assert page.count('src="data:image/png') == 2
    assert not re.search(r"<script|<link|src=\"(?!data:)|\$\$|<mi>\\|output_stderr", page)


@pytest.mark.skipif(not (HAS_TEX and shutil.which("pdftotext")), reason="needs TeX and poppler")
def test_the_paper_quotes_the_run(smoke):
    text = subprocess.check_output(["pdftotext", smoke.results / "paper.pdf", "-"], text=True)
    text = " ".join(text.split())
    claims = [each.claim for each in all_audits()]
    repairs = sum(c.form == "repaired" for c in claims)
    assert "Figure S" in text and (smoke.results / "supplement.pdf").exists()
    assert f"none of the {repairs} repairs" in text


def test_the_page_shows_every_figure_and_its_links_lead_to_files(smoke):
    page = (smoke.results / "report.html").read_text()
    assert page.count("<img") == len(list(smoke.results.glob("figures/**/*.png")))
    assert "swiss_roll &amp; co" in page
    assert all(
        (smoke.results / unquote(link)).exists() for link in re.findall('href="([^#].*?)"', page)
    )


def test_the_commands_of_the_results_page_work_with_the_runs_configuration(copy):
    commands = re.findall("`(boundaudit run .*?)`", (copy.results / "README.md").read_text())
    built = [command for command in commands if HAS_TEX or " paper " not in command]
    assert len(built) > 8
    for command in built[:3]:  # each takes a second or two to plan
        words = [sys.executable, "-m", *shlex.split(command), "--dry-run"]
        environment = os.environ | {"PYTHONPATH": str(copy.folder / "scripts")}
        output = subprocess.check_output(words, cwd=copy.folder, env=environment, text=True)
        assert "Nothing to be done" in output


@pytest.mark.rerun
def test_the_links_of_the_results_page_lead_to_files_in_the_reference_too(copy):
    copy.run("reference")
    for folder in (copy.results, copy.results / "reference"):
        links = re.findall(r"\]\(([^)#]+)", (folder / "README.md").read_text())
        assert len(links) > 7
        assert [link for link in links if not (folder / link).exists()] == []


@pytest.mark.rerun
def test_an_edit_to_the_style_redraws_and_refits_nothing(copy):
    copy.edit("reporting/style.py")
    assert {rule.split("_")[0] for rule in copy.jobs()} - {"typeset", "write"} == {"plot"}


@pytest.mark.rerun
def test_a_lost_figure_is_redrawn_alone(copy):
    (copy.results / "figures/digits.png").unlink()
    assert set(copy.jobs("figures")) == {"plot_graphs", "figures"}


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_a_new_claim_and_a_new_paper_join_the_figures(smoke):
    claims, headline = (
        subprocess.check_output(
            ["pdftotext", smoke.results / f"figures/{name}.pdf", "-"], text=True
        )
        for name in ("claims", "headline")
    )
    assert "Yan, Lemma 9" in claims
    assert "Yan, Lemma 9" in headline
    assert "Doe, Theorem 1" in claims
    assert "Doe" not in headline


@pytest.mark.rerun
def test_without_tex_the_run_succeeds_and_says_what_to_install(copy, tmp_path):
    for program in ("bash", "tee", "which"):  # the Slurm plugin, if installed, runs `which`
        (tmp_path / program).symlink_to(shutil.which(program))
    (copy.results / "paper.pdf").unlink(missing_ok=True)
    (copy.results / "report.html").unlink()
    output = copy.run(PATH=str(tmp_path))
    assert len([line for line in output.splitlines() if "latexmk" in line]) == 1
    assert not (copy.results / "paper.pdf").exists()


@pytest.mark.rerun
def test_a_run_with_no_exact_manifold_and_one_loss_builds_all_that_is_left(smoke, copy):
    copy.configure("manifolds: two_moons\nyan2009: {dependence: 3, losses: hinge}")
    copy.run("results/report.html", *["paper"] * HAS_TEX)
    page = (copy.results / "report.html").read_text()
    if HAS_TEX and shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", copy.results / "paper.pdf", "-"], text=True)
        assert not re.search(r"– to\b|\bto –|\bnan\b", " ".join(text.split()))
    assert "figures/unlabelled.png" in page
    assert "figures/plane.png" not in page
    assert set(table(copy, "verdicts")["claim"]) == set(table(smoke, "verdicts")["claim"])


@pytest.mark.rerun
def test_one_core_killed_at_every_stage_gives_the_same_bytes_as_eight(smoke, new_project):
    project = new_project()
    project.follow_the_recipes()
    stages = {
        "samples/yan2009/0.pickle": "generate/yan2009-0.log",
        "fits/wang2017/0.pickle": "fit/wang2017-0.log",
        "measured/yan2009/part-0.csv": "measure/yan2009-0.log",
        "judged/yan2009/verdicts.csv": "judge_yan2009.log",
        "figures/theorem3.png": "plot_wang2017.log",
    }
    for target, log in stages.items():

        def at_work(log=project.results / "logs" / log):
            return log.exists() and any(project.results.glob(".partial/*/*/0"))

        project.kill_when(at_work, f"results/{target}", "--cores", "1", "-q", "all")
        assert not (project.results / target).exists()
    project.run("--cores", "1")
    assert project.differences(smoke) == []


@pytest.mark.rerun
def test_no_calibration_misses_a_target_on_seeds_enough_to_miss_it(new_project):
    project = new_project()
    project.configure("calibration: {seeds: 500}")
    project.run("results/calibration.csv")
    rows = table(project, "calibration").query("outcome != 'no target'")
    assert list(rows.query("outcome == 'missed'")["experiment"]) == []
    # Were each seed to go the wrong way, its chance under the target would be below 0.5%.
    wrong = rows["target_most"].fillna(1 - rows["target_least"])
    assert (wrong ** rows["seeds"] < 0.005).all()


@pytest.mark.rerun
def test_snakemakes_report_has_captions_and_categories(smoke):
    smoke.run("--report", "report.html")
    page = (smoke.folder / "report.html").read_text()
    assert "Yan and Cao 2009" in page
    assert "Where each printed theorem fails" in page


@pytest.mark.parametrize("paper", ["wang2017", "yan2009"])
@pytest.mark.rerun
def test_one_paper_runs_alone_with_its_figures_in_a_column(copy, paper):
    copy.configure(f"papers: {paper}\nfigures: {{width: 3.3in, formats: [pdf, pgf]}}")
    output = copy.run()
    parts = {"wang2017": {"wang2017", "phases"}, "yan2009": {"yan2009"}}[paper]
    assert set(table(copy, "verdicts")["source"]) == {*parts, "my claims.py"}
    assert "typeset" not in output
    drawn = [path.with_suffix(".pdf") for path in (copy.results / "figures").rglob("*.pgf")]
    assert len(drawn) > 5
    for path in drawn:
        page = zlib.decompress(re.search(rb"stream\n(.*?)\nendstream", path.read_bytes(), re.S)[1])
        assert min(map(float, re.findall(rb"([\d.]+)\s+Tf", page))) > 6.999, path


@pytest.mark.rerun
def test_the_article_keeps_its_figures_when_the_others_go_in_a_column(smoke, copy):
    copy.configure("figures: {width: 3.3in, formats: [svg]}")
    copy.run()
    assert 'width="237.6pt"' in (copy.results / "figures/headline.svg").read_text()
    own = (copy.results / "figures/article/headline.pdf").read_bytes()
    assert own == (smoke.results / "figures/headline.pdf").read_bytes()
    assert (copy.results / "paper.pdf").exists() == HAS_TEX
