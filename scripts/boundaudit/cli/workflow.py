"""`boundaudit run`: hand over to Snakemake, with the workflow that came with this copy."""

import os
import re
import sys
from pathlib import Path, PurePath

PACKAGE = Path(__file__).resolve().parents[1]
MOST_CORES = 8
# With any of these, the user or a profile decides on the cores.
_SETS_CORES = re.compile(
    r"-[a-z]*[cj](\d*|all|unlimited|=.*)|--(cores|jobs|profile|workflow-profile)(=.*)?"
)


def project() -> Path:
    """The folder of the Snakefile: inside an installed package, or above an editable one."""
    shipped = PACKAGE / "_project"
    return shipped if shipped.is_dir() else PACKAGE.parents[1]


def _located(word: str) -> str:
    """Let a path under workflow/ that does not exist here name the file that is shipped."""
    option, equals, path = word.partition("=") if word.startswith("--") else ("", "", word)
    inside = PurePath(path).parts[:1] == ("workflow",)
    if inside and not Path(path).exists() and (project() / path).exists():
        return f"{option}{equals}{project() / path}"
    return word


def command(words: list[str]) -> list[str]:
    cores = []
    if not any(map(_SETS_CORES.fullmatch, words)) and "SNAKEMAKE_PROFILE" not in os.environ:
        cores = ["--cores", str(min(MOST_CORES, os.cpu_count() or 1))]
    # With -P, no file in the current folder is taken for a module.
    snakemake = [sys.executable, "-P", "-m", "snakemake"]
    return [*snakemake, "--snakefile", str(project() / "Snakefile"), *cores, *map(_located, words)]


def run_workflow(words: list[str]) -> int:
    """Become Snakemake, so that signals and the exit status are its own."""
    os.execv(sys.executable, command(words))
