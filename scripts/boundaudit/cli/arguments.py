"""The commands' arguments and their help."""

import argparse
import json
import math
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

STATUS = "Exit status: 0, or 1 if a claim is refuted or slower, or 2 on bad input."


def _typed(convert: Callable[[str], Any], valid: Callable[[Any], bool], what: str) -> Any:
    def typed(text: str) -> Any:
        try:
            if valid(value := convert(text)):
                return value
        except (ArithmeticError, ValueError):
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not {what}")

    return typed


def _number(text: str) -> float:
    top, slash, bottom = text.partition("/")
    return float(top) / float(bottom) if slash else float(top)


def _outputs(parser: argparse.ArgumentParser, each: str) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print JSON in place of the table")
    add("--figures", type=Path, metavar="DIR", help=f"write a PNG and a PDF for each {each}")
    add("--latex", type=Path, metavar="FILE", help="write the table as LaTeX")


def _check(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.py", help="a Python file that defines `claims`; it is run")
    add("--search", action="store_true", help="look for a counterexample in each claim's `space`")
    add("--budget", type=int, metavar="N", help="most cells that a search measures (default 1000)")
    add("--seed", type=int, default=0, metavar="N", help="seed of all draws (default 0)")
    add(
        "--alpha", type=float, metavar="P", help="most chance of a false refutation (default 0.001)"
    )
    _outputs(parser, "claim")


def _rate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.csv", help="a table with a header and a row for each run")
    add("--size", required=True, metavar="COL", help="the column of sample sizes")
    add("--error", required=True, metavar="COL", help="the column of errors")
    add(
        "--exponent",
        required=True,
        type=_typed(_number, math.isfinite, "a number such as -0.5 or -1/3"),
        metavar="X",
        help="the claim is error = O(size^X), as in -0.5 or -1/3",
    )
    add(
        "--tolerance",
        type=_typed(_number, lambda value: 0 < value < math.inf, "a positive number"),
        metavar="T",
        help="how far from X a slope is still sharp (default 0.05)",
    )
    add(
        "--group",
        action="append",
        default=[],
        metavar="COL",
        help="fit each value of this column by itself; may be repeated",
    )
    add("--nested", metavar="COL", help="rows with one value of this column share a growing sample")
    _outputs(parser, "fit")


def _witness(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("claim", metavar="CLAIM", help="as in results/verdicts.csv, such as wang2017.theorem2")
    add("--part", metavar="P", help="only this one of the claim's faults")
    add(
        "--cell",
        type=_typed(json.loads, lambda value: isinstance(value, dict), "a JSON object"),
        metavar="JSON",
        help="another cell, as in the column `witness`",
    )


def _run(parser: argparse.ArgumentParser) -> None:
    parser.usage = "boundaudit run [SNAKEMAKE ARGS]"
    parser.epilog = (
        "The arguments go to Snakemake: see `snakemake --help`. By default it uses up to 8 cores. "
        "For a quick run, give --configfile workflow/config/smoke.yaml. A path under workflow/ "
        "that does not exist here names the installed file."
    )


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="boundaudit",
        description="Find where a bound or a rate fails, and how loose it is.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=version("boundaudit"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, define, summary, epilog in [
        ("check", _check, "audit the claims of a Python file", STATUS),
        ("rate", _rate, "audit a rate from errors in a CSV file", STATUS),
        ("witness", _witness, "run one counterexample to the two papers by itself", None),
        ("run", _run, "run the study of the two papers, into ./results", None),
    ]:
        options: dict[str, Any] = {"description": summary, "epilog": epilog, "allow_abbrev": False}
        define(commands.add_parser(name, help=summary, **options))

    # argparse would take -1/3 or -5e-1 for an option.
    if "--exponent" in words[:-1]:
        at = words.index("--exponent")
        words = [*words[:at], f"--exponent={words[at + 1]}", *words[at + 2 :]]
    arguments = parser.parse_args(words)
    if arguments.command == "check" and arguments.budget is not None and not arguments.search:
        parser.error("--budget needs --search")
    return arguments
