"""A user's claim as a formula, made of the expressions that stand in the user's file."""

import ast
import inspect
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import FunctionType

from boundaudit.claims.base import Claim
from boundaudit.claims.bound import Bound
from boundaudit.claims.certificates.functions import Definition, definition
from boundaudit.claims.certificates.support.numbers import Uncertifiable
from boundaudit.claims.drawn import Drawn
from boundaudit.claims.inequality import InequalityClaim
from boundaudit.claims.mean import MeanClaim
from boundaudit.claims.proof import Proof
from boundaudit.claims.tail import TailClaim
from boundaudit.experiments.runs import Runs
from boundaudit.rates.claim import RateClaim
from boundaudit.reporting import excerpts, ranges


def _returned(node: Definition) -> ast.expr | None:
    """The expression that a function returns, if it does nothing else."""
    if isinstance(node, ast.Lambda):
        return node.body
    first, *rest = node.body[1:] if ast.get_docstring(node) and node.body[1:] else node.body
    return first.value if isinstance(first, ast.Return) and not rest else None


def _argument(value: object) -> str:
    return str(value) if isinstance(value, int | float) else "…"


def _parameters_of(claim: Claim) -> set[str]:
    if isinstance(claim, RateClaim):
        return set(_sizes_of(claim))
    return set(claim.parameters) if isinstance(claim, Bound) else set()


def _sizes_of(claim: RateClaim) -> list[str]:
    sizes = claim.exponent if isinstance(claim.exponent, Mapping) else claim.sizes
    return list(sizes) if isinstance(sizes, Mapping) else ["size"]


class Statement:
    """What a claim in a file states.

    Attributes
    ----------
    formula : str
        The inequality or the rate.
    remarks : list of str
        Sentences on the sample, the parameters, the hypotheses, and the numbers that are used.
    call : str
        The code that made the claim. It is empty if that code is not in the file.
    definitions : list of str
        The code that defines what the call and the formula name.
    """

    def __init__(self, claim: Claim, file: Path) -> None:
        self._claim, self._file = claim, file
        self.remarks: list[str] = []
        self._functions: list[str] = []
        self._numbers: set[str] = set()
        self.formula = self._formula(claim)
        if isinstance(claim, Bound):
            self._add_ranges(claim)
            self._add_conditions(claim)
        elif isinstance(claim, RateClaim):
            self._add_sizes(claim)
        if self._numbers:
            self.remarks.append(f"Here {', '.join(sorted(self._numbers))}.")
        self.call = excerpts.call_of(claim, str(file))
        self.definitions = excerpts.definitions_for(claim, str(file))
        # The formula may also name functions of other files, and those that a helper has made.
        shown = "\n".join(self.definitions)
        self.definitions += [code for code in self._functions if code not in shown]

    def _users_node(self, function: FunctionType) -> Definition | None:
        """The source of a function that stands in the claim's file or beside it."""
        if Path(function.__code__.co_filename).parent != self._file.parent:
            return None
        try:
            return definition(function.__code__)
        except Uncertifiable:  # the file has changed since it ran
            return None

    def _define_value(self, name: str, value: object) -> None:
        if isinstance(value, int | float):
            self._numbers.add(f"{name} = {value}")
        elif inspect.isfunction(value) and (node := self._users_node(value)):
            code = excerpts.text_of(node, value.__code__.co_filename)
            if isinstance(node, ast.Lambda):
                code = f"{name} = {code}"
            if code not in self._functions:  # a function may call itself
                self._functions.append(code)
                self._define_what_it_uses(value, node)

    def _define_what_it_uses(self, function: FunctionType, node: Definition) -> None:
        outer = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        own = {*function.__code__.co_varnames, *function.__code__.co_cellvars}
        for name in sorted(used - own):
            self._define_value(name, outer.get(name))

    def _partial_call(self, function: partial[object], name: str) -> str:
        """The call with its fixed arguments. A cell overrides a fixed keyword."""
        self._define_value(name, function.func)
        fixed = function.keywords.keys() - _parameters_of(self._claim)
        named = [
            f"{key}={_argument(function.keywords[key])}" if key in fixed else key
            for key in inspect.signature(function).parameters
        ]
        return f"{name}({', '.join([*map(_argument, function.args), *named])})"

    def _expression(self, function: object) -> str:
        """What a short function returns, or else a call of the function by its name."""
        inner = function.func if isinstance(function, partial) else function
        name = getattr(inner, "__name__", "")
        if isinstance(function, partial) and inspect.isfunction(inner) and name.isidentifier():
            return self._partial_call(function, name)
        if not (inspect.isfunction(function) and (node := self._users_node(function))):
            return f"{name if name.isidentifier() else 'a function'}(…)"
        if isinstance(node, ast.FunctionDef):
            self._define_value(name, function)
        self._define_what_it_uses(function, node)
        parameters = inspect.signature(function).parameters
        for key in sorted(
            parameters.keys() - _parameters_of(self._claim)
        ):  # a cell overrides a default
            self._define_value(key, parameters[key].default)
        if returned := _returned(node):
            return ast.unparse(returned)
        return f"{name}({', '.join(parameters)})"

    def _measure(self, runs: Runs) -> str:
        self.remarks.append(f"The runs are those of the experiment “{runs.experiment.name}”.")
        return runs.source if isinstance(runs.source, str) else self._expression(runs.source)

    def _statistic(self, claim: Drawn) -> str:
        if claim.runs:
            return self._measure(claim.runs)
        if claim.sample:
            self.remarks.append(f"The sample is {self._expression(claim.sample)}.")
        given = claim.statistic or claim.simulate
        return self._expression(given) if given else "the statistic"

    def _tail(self, claim: TailClaim) -> str:
        beyond = "≥" if claim.event == ">=" else ">"
        event = f"{self._statistic(claim)} {beyond} {self._expression(claim.threshold)}"
        if claim.also:
            event += f" and {self._expression(claim.also)}"
        return (
            f"P{{ {event} }} {'≥' if claim.at_least else '≤'} {self._expression(claim.probability)}"
        )

    def _rate(self, claim: RateClaim) -> str:
        error = self._measure(claim.runs) if claim.runs else self._expression(claim.error)
        level = f"the {claim.quantile:g} quantile of {error}" if claim.quantile else f"E[ {error} ]"
        if claim.floor:
            level = f"|{level} − {'its limit' if claim.floor == 'fit' else claim.floor}|"
        powers = []
        for size in _sizes_of(claim):
            power = f"{size}^{_for_size(claim.exponent, size):g}"
            if log_power := _for_size(claim.log_power, size):
                power += f" |log {size}|^{log_power:g}"
            powers.append(power)
        return f"{level} = O({(' + ' if claim.sum else ' · ').join(powers)})"

    def _chain(self, claim: Proof) -> str:
        lines = [f"f0:   {self._expression(claim.lines[0])}"]
        for step in claim.steps:
            sign = "=" if step in claim.equal else "≤"
            lines.append(f"f{step}: {sign} {self._expression(claim.lines[step])}")
        return "\n".join(lines)

    def _formula(self, claim: Claim) -> str:
        if isinstance(claim, InequalityClaim):
            return f"{self._expression(claim.left)} ≤ {self._expression(claim.right)}"
        if isinstance(claim, TailClaim):
            return self._tail(claim)
        if isinstance(claim, MeanClaim):
            return f"E[ {self._statistic(claim)} ] ≤ {self._expression(claim.bound)}"
        if isinstance(claim, Proof):
            return self._chain(claim)
        if isinstance(claim, RateClaim):
            return self._rate(claim)
        return ""  # a kind of the user's own, which its call has to explain

    def _add_ranges(self, claim: Bound) -> None:
        if claim.space:
            space = ranges.Ranges(self._expression).of_fields(claim.space)
            self.remarks.append(f"It is stated for {space}.")
        if any(claim.rows):
            count = "one cell" if len(claim.rows) == 1 else f"{len(claim.rows):,} cells"
            self.remarks.append(f"Its grid has {count}, with {ranges.of_cells(claim.rows)}.")
        if claim.cases:
            self.remarks.append(f"Its designed cases have {ranges.of_cells(claim.cases)}.")

    def _add_sizes(self, claim: RateClaim) -> None:
        if claim.runs:
            sizes = ranges.of_cells(claim.runs.joined([{}]))
        elif isinstance(claim.sizes, Mapping):
            sizes = ranges.of_lists(claim.sizes)
        else:
            sizes = ranges.of_lists({"size": claim.sizes or []})
        self.remarks.append(f"It is measured at {sizes}.")

    def _add_conditions(self, claim: Bound) -> None:
        if isinstance(claim.assumes, Mapping):
            self.remarks.append(f"It assumes: {'; '.join(map(str, claim.assumes))}.")
        elif claim.assumes:
            self.remarks.append(f"It assumes {self._expression(claim.assumes)}.")
        if claim.solve_for:
            self.remarks.append(f"The question is for which {claim.solve_for} it holds.")
        if claim.up_to_constant:
            self.remarks.append("The bound is stated up to a constant factor.")


def _for_size(value: float | Mapping[str, float], size: str) -> float:
    return float(value.get(size, 0) if isinstance(value, Mapping) else value)
