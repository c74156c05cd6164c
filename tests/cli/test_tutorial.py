"""The commands in the docs run, and print what the docs show."""

import json
import math
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from scipy import stats

from boundaudit import check

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text()
README = (DOCS.parent / "README.md").read_text()
COMMANDS = re.findall(r"```sh\nboundaudit (.*?)```", TUTORIAL, re.S)


def shows(cli, console):
    """Every line of a console block is printed. The last digits of a search depend on the BLAS."""
    command, *shown = console.splitlines()
    result = cli(*shlex.split(command)[2:])
    witness = "consistent" not in console

    def read(line):
        exact = (witness or "refuted" in line) and "The search" not in line
        return line if exact else re.sub(r"[\d.,e-]+%?| +", "", line)

    printed = {*map(read, result.out.splitlines()), read("...")}
    assert [line for line in shown if read(line) not in printed] == []
    assert result.status == int(bool(re.search("refuted|growing", console)))


@pytest.mark.parametrize(
    "console",
    re.findall(r"```console\n(.*?)```", TUTORIAL + README, re.S),
    ids=lambda text: text.split()[3],
)
def test_each_command_prints_what_is_shown(cli, console):
    shutil.copytree(DOCS / "examples", "docs/examples")
    shows(cli, console)


def test_the_witness_shown_is_one_by_the_binomial_law_and_replays(cli):
    shutil.copytree(DOCS / "examples", "docs/examples")
    command = COMMANDS[0]
    (record,) = json.loads(cli(*shlex.split(command.replace("\\\n", "")), "--json").out)
    assert record["measured"] == pytest.approx(stats.binom.sf(3, 10, 0.09))
    assert f"{record['measured']:.6g}" in TUTORIAL
    assert [path.name for path in Path("proofs").iterdir()] == ["variance-only.certificate.py"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_lemma_is_refuted_traced_repaired_and_written_up(cli):
    shutil.copytree(DOCS / "examples", "docs/examples")
    lemma, proof, repaired = json.loads(cli(*shlex.split(COMMANDS[1]), "--json").out)
    assert (lemma["verdict"], proof["false_step"]) == ("refuted", 3)
    sharp = 16 * math.log(4 / 3)
    assert 0.99 * sharp < repaired["critical"] <= sharp

    document = r"\documentclass{article}\begin{document}\input{lemma}\end{document}"
    Path("report.tex").write_text(document)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    text = " ".join(Path("lemma.tex").read_text().split())
    assert "Then $f_{2}$ is about $0.0417$, and $f_{3}$ is $0.02$. This is certified" in text
    assert f"So $c$ must lie above ${repaired['critical']}$" in text


@pytest.mark.parametrize(
    "page",
    [TUTORIAL, README, (DOCS / "reference.md").read_text()],
    ids=["tutorial", "readme", "reference"],
)
def test_the_code_shown_is_that_of_the_examples(page):
    sources = "\n".join(path.read_text() for path in (DOCS / "examples").rglob("*.py"))
    blocks = re.findall(r"```python\n(.*?)```", page, re.S)
    assert blocks
    for block in blocks:
        assert " ".join(block.split()) in " ".join(sources.split())


def test_every_link_between_the_pages_leads_somewhere():
    for page in [DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md", *DOCS.glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", path.read_text(), re.M)
                anchors = [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in titles]
                assert anchor in anchors, (page.name, target, anchor)


def test_the_counterexample_is_one_by_the_binomial_law():
    example = runpy.run_path(str(DOCS / "examples/bernstein.py"))
    cell = check(example["claims"][1], search=True)[0]["witness"]
    n, p = cell["n"], cell["p"]
    assert stats.binom.sf(n * (p + example["variance_term"](**cell)), n, p) > cell["delta"]
    assert stats.binom.sf(n * (p + example["both_terms"](**cell)), n, p) < cell["delta"]
