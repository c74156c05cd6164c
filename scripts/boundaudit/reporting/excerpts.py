"""The code that made a claim, cut from the user's file."""

import ast
import linecache
import symtable
import textwrap
from collections import defaultdict
from functools import cache

from boundaudit.claims.base import Claim

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


@cache
def _parsed(file: str) -> tuple[str, ast.Module]:
    """The file's text and its tree. Both are empty for code that came from no file."""
    text = "".join(linecache.getlines(file))
    return text, ast.parse(text)


def text_of(node: ast.AST, file: str) -> str:
    return textwrap.dedent(ast.get_source_segment(_parsed(file)[0], node, padded=True) or "")


def _changed_names(statement: ast.stmt) -> set[str]:
    """The names that a statement at the top of a file binds, or whose objects it may change."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    targets: list[ast.AST] = []
    for node in ast.walk(statement):
        match node:
            case ast.Name(ctx=ast.Store()):
                targets.append(node)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                targets += ast.walk(node.value)
            case ast.Expr(ast.Call(ast.Attribute(owner))):  # such as grid.update(...)
                targets += ast.walk(owner)
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _sole_definitions(tree: ast.Module) -> dict[str, ast.stmt]:
    """A name that is set twice is left out, since either statement could be the wrong one."""
    statements = defaultdict(list)
    for statement in tree.body:
        for name in _changed_names(statement):
            statements[name].append(statement)
    return {
        name: first
        for name, (first, *later) in statements.items()
        if not later and isinstance(first, (ast.Assign, ast.AnnAssign, *DEFINITIONS))
    }


def _global_names(scope: symtable.SymbolTable) -> set[str]:
    names = {each.get_name() for each in scope.get_symbols() if each.is_global()}
    return names.union(*map(_global_names, scope.get_children()))


def _holds(outer: ast.AST, inner: ast.AST) -> bool:
    return inner in ast.walk(outer)


def _calls(claim: Claim, file: str) -> list[ast.Call]:
    """The file's calls that were running when the claim was made, the innermost first."""
    by_end = {
        (file, node.end_lineno, node.end_col_offset): node
        for node in ast.walk(_parsed(file)[1])
        if isinstance(node, ast.Call)
    }
    return [by_end[end] for end in claim.made_at if end in by_end]


def call_of(claim: Claim, file: str) -> str:
    """The call that made the claim, and those that led to it. Empty if the file has none."""
    calls = _calls(claim, file)
    if not calls:
        return ""
    own, *outer = calls
    leading = [call for call in outer if not _holds(call, own)]
    comments = [f"# reached through {ast.unparse(call)}" for call in leading]
    return "\n".join([text_of(own, file), *comments])


def definitions_for(claim: Claim, file: str) -> list[str]:
    """The statements that define the names in those calls, and the names in those in turn."""
    tree, calls = _parsed(file)[1], _calls(claim, file)
    known = _sole_definitions(tree)
    homes = [each for each in tree.body if any(_holds(each, call) for call in calls)]
    needed: set[ast.stmt] = {home for home in homes if isinstance(home, DEFINITIONS)}
    # A call inside a helper may use the helper's own names, so the whole helper is read.
    unread: list[ast.AST] = [*needed]
    unread += [call for call in calls if not any(_holds(helper, call) for helper in needed)]
    while unread:
        scope = symtable.symtable(ast.unparse(unread.pop()), file, "exec")
        used = {known[name] for name in _global_names(scope) & known.keys()}
        unread += used.difference(needed, homes)
        needed |= used.difference(homes)
    return [text_of(statement, file) for statement in tree.body if statement in needed]
