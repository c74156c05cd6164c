"""A hash of the code that a step runs, since Snakemake does not follow a script's imports."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


@cache
def _imported_names(path: Path) -> set[str]:
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # the step that runs the file will report it
        return set()
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return names


def sources(script: Path) -> set[Path]:
    """The script, and the modules of this package or of its own folder that it imports."""
    found, waiting = set(), [script]
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        found.add(path)
        for name in _imported_names(path):
            root = PACKAGE.parent if name.split(".")[0] == PACKAGE.name else script.parent
            if (module := root / f"{name.replace('.', '/')}.py").is_file():
                waiting.append(module)
    return found


def content_hash(paths: Iterable[Path]) -> str:
    """Depends on what the files hold, and not on where they lie or when they were touched."""
    digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in paths)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


@cache
def fingerprint(script: Path) -> str:
    return content_hash(sources(script))
