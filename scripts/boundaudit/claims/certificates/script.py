"""Put a script together: the claim first, then just the supporting code that it reaches."""

import ast
import re
from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from types import CodeType
from typing import Any

from boundaudit.claims.certificates.libraries import NAMES, STANDARD
from boundaudit.claims.certificates.support.arithmetic import Exact, python

# A referee reads the first two modules. Each of the others comes after those that it imports.
PARTS = {
    "Part 2. How the two sides are computed and compared.": "verdicts listing",
    "Part 3. Numbers, arrays and laws, and the rewriting of the claim. This does not depend on\n"
    "# the claim, except that what this witness never calls is left out.": "numbers linear "
    "arrays laws constraints special unordered outcomes samples arithmetic",
}
# These stay in a script that never enters them, so that it ends in a plain message once changed.
GUARDS = ("__bool__", "__getattr__", "__hash__", "needs_order", "tie", "too_many", "unrefuted")
LIBRARIES = ("np", "math", "special", "stats", "linalg", "python")
INTRODUCTION = '''"""A certificate that a claim is false. To run it: pip install python-flint numpy

Part 1, `claim`, has the claim, its hypotheses and a witness, which is a value for each parameter.
Each function gets the parameters that it names; `x` is a batch of samples, along its first axis.
Part 2 computes and compares the two sides. Part 3 is general-purpose arithmetic.

Nothing is computed in floats: `exact_version` rewrites every operation of `claim`. A number such
as 0.1 means that decimal, and 2 / 3 that fraction. `about(x)` is any number within a relative 1e-13
of x. What is no fraction is enclosed in an interval, of BITS bits, and a comparison that intervals
leave open is an error. The script exits with 0 only if the claim certainly fails.
"""
'''
ENDING = """if __name__ == "__main__":
    with open(__file__, encoding="utf-8") as file:
        outcome, lines = judge(exact_version(file.read()))
    print(*lines, sep="\\n")
    if outcome != "fails":
        raise SystemExit("Not certified: the claim does not certainly fail.")
    print("Certified: the claim fails.")
"""


@dataclass(frozen=True, eq=False)
class Piece:
    """A statement of the supporting code. A class's members are pieces of their own.

    A global name stands as it is, or before "()" where it is called. An attribute stands after a
    dot, and a member of a library after two. A piece that defines nothing is always kept.
    """

    text: str
    defines: set[str]
    uses: set[str] = field(default_factory=set)
    members: tuple["Piece", ...] = ()
    function: str = ""  # its name, if it may be left out where it is never entered


def _uses(*nodes: ast.AST) -> set[str]:
    walked = [x for node in nodes for x in ast.walk(node)]
    local = {x.arg for x in walked if isinstance(x, ast.arg)}
    local |= {
        x.id
        for x in walked
        if isinstance(x, ast.Name)
        and type(x.ctx) is ast.Store
        and isinstance(nodes[0], ast.FunctionDef)
    }
    called, found = {x.func for x in walked if isinstance(x, ast.Call)}, set()
    for x in walked:
        if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Load) and x.id not in local:
            found.add(x.id + "()" * (x in called))
        elif isinstance(x, ast.Attribute):
            owner = getattr(x.value, "id", None) or getattr(x.value, "attr", None)
            found.add(
                {"numpy": "#", "arb": "#"}.get(owner or "", "." * (1 + (owner in LIBRARIES)))
                + x.attr
            )
    return found


def _pieces(body: list[Any], lines: list[str], start: int, dots: str = "") -> Iterator[Piece]:
    """Each piece takes the comments and the blank lines above it along."""
    for node in body:
        above, start = lines[start : node.end_lineno], node.end_lineno
        targets = [
            x for target in getattr(node, "targets", ()) for x in getattr(target, "elts", [target])
        ]
        names = [node.name] if hasattr(node, "name") else [x.id for x in targets]
        defines = {dots + x + end for x in names for end in ("", "()") if not x.startswith("__")}
        if isinstance(node, ast.Import) or getattr(node, "module", "") == "flint":
            prefix = "" if isinstance(node, ast.Import) else "from flint "
            for x in node.names:
                yield Piece(
                    f"{prefix}import {ast.unparse(x)}", {(name := x.asname or x.name), name + "()"}
                )
        elif isinstance(node, ast.ClassDef):
            members = _pieces(node.body, lines, node.lineno, "." * (1 + (node.name in LIBRARIES)))
            text = "".join(above[: node.lineno - start])
            built = node.name * any(getattr(x, "name", "") == "__init__" for x in node.body)
            yield Piece(text, defines, _uses(*node.bases, *node.keywords), tuple(members), built)
        elif not isinstance(node, ast.ImportFrom):
            optional = isinstance(node, ast.FunctionDef) and node.name not in GUARDS
            yield Piece(
                "".join(above), defines, _uses(node), function=node.name if optional else ""
            )


@cache
def _all_pieces() -> list[Piece]:
    found = [Piece(f"import {m.__name__}", {m.__name__}) for m in STANDARD]
    for title, modules in PARTS.items():
        found.append(Piece(f"# {'=' * 98}\n# {title}\n# {'=' * 98}", set()))
        for module in modules.split():
            text = (files(__package__) / "support" / f"{module}.py").read_text(encoding="utf-8")
            found += _pieces(ast.parse(text).body[1:], text.splitlines(keepends=True), 0)
    return found


def support_text(kept: Container[Piece] | None) -> str:
    def written(piece: Piece) -> str:
        members = "".join(written(x) for x in piece.members if kept is None or x in kept)
        return (
            piece.text + members if members or not piece.members else piece.text.rstrip() + " ...\n"
        )

    texts = [written(x).strip("\n") for x in _all_pieces() if kept is None or x in kept]
    imports = sorted({x for x in texts if x.startswith("import ")})
    flint = sorted({x.split()[-1] for x in texts if x.startswith("from flint ")})
    code = [f"\n{x}\n" if "\n" in x else x for x in texts if not re.match("import |from ", x)]
    lines = ["", *imports, f"from flint import {', '.join(flint)}", "", "ctx.prec = BITS", *code]
    return re.sub("\n{3,}", "\n\n", "\n".join([*lines, "", ENDING]))


@cache
def whole_support() -> list[CodeType]:
    """All the supporting code. It notes in `entered` each function run and each class built.

    It is compiled in parts, since the whole would take 10 MB.
    """
    parts = []
    for tree in map(ast.parse, re.split(r"\n\n(?=class |def )", support_text(None))):
        for parent in (x for x in [tree, *tree.body] if isinstance(x, ast.Module | ast.ClassDef)):
            for node in (x for x in parent.body if isinstance(x, ast.FunctionDef)):
                names = [node.name, *[getattr(parent, "name", "")] * (node.name == "__init__")]
                node.body[:0] = ast.parse("; ".join(f"entered[{x!r}] = True" for x in names)).body
        parts.append(compile(tree, "certificate", "exec", dont_inherit=True))
    return parts


def support(head: str, entered: Collection[str]) -> tuple[str, CodeType]:
    """The supporting code that the text of a claim reaches, and the same compiled."""
    nodes = list(ast.walk(tree := ast.parse(head)))
    wanted = {dots + x.attr for x in nodes if isinstance(x, ast.Attribute) for dots in (".", "..")}
    names = {x.id for x in ast.walk(Exact().visit(tree)) if isinstance(x, ast.Name)}
    wanted |= {name.removeprefix("#") for name in names if name in NAMES or name.startswith("#")}
    wanted |= {f"..{name}" for name in names & vars(python).keys()}
    return _reached(frozenset(wanted), frozenset(entered))


@lru_cache(maxsize=64)
def _reached(names: frozenset[str], entered: frozenset[str]) -> tuple[str, CodeType]:
    wanted, kept, size = {*names, "judge", "exact_version"}, set[Piece](), -1

    def keep(pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            # A function that was never entered is needed only where it is passed as a value.
            idle = piece.function and piece.function not in entered
            if piece.function in wanted if idle else piece.defines & wanted or not piece.defines:
                kept.add(piece)
                wanted.update(piece.uses)
                keep(piece.members)

    while size < (size := len(kept)):
        keep(_all_pieces())
    return (text := support_text(kept)), compile(text, "certificate", "exec", dont_inherit=True)
