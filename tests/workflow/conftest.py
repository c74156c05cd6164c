"""A copy of the project, and a way to run Snakemake in it."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PARTS = ["Snakefile", "scripts", "workflow", "paper", "profiles", "results/reference"]
CLAIMS = """
from boundaudit import InequalityClaim, RateClaim

claims = [
    InequalityClaim(name="95%", grid={"x": [1, 2]}, left=lambda x: x, right=lambda x: 1),
    InequalityClaim(name="Теорема ą ≲ 𝔼 定理", grid={"x": [1]}, left=lambda: 1, right=lambda: 2),
    RateClaim(name="swiss_roll & co", sizes=[1, 10, 100], exponent=-1, error=lambda rng, n: 1 / n),
]
"""


@dataclass
class Project:
    """Both the copy and its environment lie under a folder with a space, and home is empty."""

    folder: Path

    @property
    def results(self):
        return self.folder / "results"

    def start(self, *arguments, **environment):
        beside = self.folder.parent
        python = beside / "environment" / Path(sys.executable).relative_to(sys.prefix)
        files = ["--configfile", "workflow/config/smoke.yaml", "mine.yaml"]
        return subprocess.Popen(
            [python, "-m", "snakemake", *arguments, *files],
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "HOME": str(beside / "home"), **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def run(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        output, _ = process.communicate()
        assert process.returncode == status, output
        return output

    def jobs(self, *arguments):
        """How many jobs of each rule Snakemake would run."""
        output = self.run(*arguments, "--dry-run")
        counts = dict(re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE))
        return {rule: int(count) for rule, count in counts.items() if rule not in ("total", "all")}

    def configure(self, text):
        (self.folder / "mine.yaml").write_text(f"claims: [my claims.py]\n{text}")

    def clone(self, name):
        return Project(shutil.copytree(self.folder, self.folder.with_name(name)))


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    def create():
        beside = tmp_path_factory.mktemp("run") / "with a space"
        project = Project(beside / "project")
        project.folder.mkdir(parents=True)
        (beside / "home").mkdir()
        (beside / "environment").symlink_to(sys.prefix)
        for part in PARTS:
            copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy
            copy(ROOT / part, project.folder / part)
        (project.folder / "my claims.py").write_text(CLAIMS)
        project.configure("")
        return project

    return create
