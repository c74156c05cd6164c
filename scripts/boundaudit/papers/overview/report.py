"""results/report.html: the findings, then each theorem. It needs no other file to be read."""

import base64
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape
from PIL import Image

from boundaudit.papers.overview.content import Figure, Section
from boundaudit.papers.overview.rates import tally
from boundaudit.papers.overview.search import fault_counts
from boundaudit.papers.overview.sections import (
    claims_section,
    dataset_section,
    paper_figure,
    paper_section,
)
from boundaudit.papers.overview.words import terms, words_of
from boundaudit.pipeline.files import Inputs, Study
from boundaudit.pipeline.frames import labelled
from boundaudit.pipeline.reference import SECOND_PART
from boundaudit.reporting.text import note_html

COLOURS = 128  # a figure looks the same with so many, and takes two fifths of the bytes
PIXELS_PER_INCH = (
    120  # on the page, where a figure's letters are then nearly as large as the text's
)
FAILED = {"refuted", "growing", "slower"}
SUBSCRIPT = re.compile(r"(?<=\b\w)_(\w)\b")  # as in f_z
POWER = re.compile(
    r"\^(?:\(((?:[^()]|\([^()]*\))*)\)|(\d\.\d+|\w+))"
)  # as in x^p and N^(−r/(2+2r))
SCIENTIFIC = re.compile(r"\b(\d(?:\.\d+)?)e([+-]\d+)")  # as in 2.5e-08


class Picture(NamedTuple):
    """An image inside the page, with the size at which it is shown."""

    address: str
    width: int
    height: int


def _picture(path: Path) -> Picture:
    with Image.open(path) as image:
        scale = PIXELS_PER_INCH / image.info["dpi"][0]
        opaque = Image.alpha_composite(
            Image.new("RGBA", image.size, "white"), image.convert("RGBA")
        )
    smaller = io.BytesIO()
    opaque.convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(smaller, "PNG")
    address = f"data:image/png;base64,{base64.b64encode(smaller.getvalue()).decode()}"
    return Picture(address, round(opaque.width * scale), round(opaque.height * scale))


def _power_of_ten(number: re.Match[str]) -> str:
    factor = "" if number[1] == "1" else f"{number[1]}×"
    return f"{factor}10<sup>{int(number[2])}</sup>".replace("-", "−")


def _typeset(text: str, verbatim: bool = False) -> Markup:
    """The text as HTML, with the subscripts and powers that Unicode has no letters for."""
    if verbatim:
        return escape(text)
    html = SUBSCRIPT.sub(r"<sub>\1</sub>", str(escape(text)))
    html = POWER.sub(r"<sup>\1\2</sup>", html)
    return Markup(SCIENTIFIC.sub(_power_of_ten, html))


def _first_part(certificate: Path) -> str:
    return certificate.read_bytes().partition(SECOND_PART)[0].decode()


def _figures(section: Section) -> Iterator[Figure]:
    """In the order of the page."""
    yield from section.figures
    for entry in [*section.entries, *section.lesser]:
        yield from entry.figures
    yield from section.further


def _without_repeats(sections: list[Section], opening: Figure | None) -> list[Section]:
    """A figure that has a place of its own is not among the further ones."""
    placed = {opening, *(x for section in sections for x in _figures(replace(section, further=[])))}
    return [replace(x, further=[y for y in x.further if y not in placed]) for x in sections]


def _opening(study: Study, own: list[Section], papers: list[Section]) -> Figure | None:
    """That of the user's first claim that fails, or their first figure, or the papers' choice."""
    entries = [entry for section in own for entry in section.entries]
    failing = [entry for entry in entries if FAILED & {badge.verdict for badge in entry.badges}]
    drawn_by = dict(study.figures)
    chosen = [words_of(paper).opening for paper in reversed(study.papers)]
    candidates = [
        *(figure for entry in failing for figure in entry.figures),
        *(figure for section in own for figure in _figures(section)),
        *(paper_figure(drawn_by[name], name) for name in chosen if name in drawn_by),
        *(figure for section in papers for figure in _figures(section)),
    ]
    return candidates[0] if candidates else None


def _counts(study: Study, inputs: Inputs) -> list[str]:
    """Of the papers alone. The findings on a user's file count its claims, the rates among them."""
    if not study.papers:
        return []
    sentences, rates = [fault_counts(labelled(inputs, "verdicts"))], inputs["rates"]
    if len(rates):  # an empty table has no columns
        rates = rates[rates["source"].isin(study.papers)]
    if len(rates):
        sentences.append(f"Measured rates of the papers, {len(rates)} in all: {tally(rates)}.")
    return list(filter(None, sentences))


def _terms(study: Study, inputs: Inputs) -> dict[str, str]:
    given = set(inputs["verdicts"].get("verdict", []))
    needed = {
        "bounds": len(inputs["verdicts"]),
        **{topic: True for topic in terms() if topic in given},
        "rates": len(inputs["rates"]),
        "papers": study.papers or study.datasets,
    }
    return {
        term: text for topic in needed if needed[topic] for term, text in terms()[topic].items()
    }


def report(study: Study, inputs: Inputs, template: str) -> str:
    """The page stands beside its first input, verdicts.csv. The user's own sections come first."""
    results = inputs.paths[0].parent
    own = [claims_section(results, name, source) for name, source in study.claims]
    datasets = [
        dataset_section(results, name, source, study.dataset_figures)
        for name, source in study.datasets
    ]
    papers = [paper_section(paper, inputs, dict(study.figures)) for paper in study.papers]
    overview = [paper_figure(by, name) for name, by in study.figures if by == "overview"]
    if overview:
        papers.append(Section(title="All claims, and the data", further=overview))
    if study.example:  # it shows how data sets are judged, and is no finding
        papers += [replace(x, findings="", figures=[], further=x.figures) for x in datasets]
    else:
        own += datasets
    opening = _opening(study, own, papers)
    sections = _without_repeats([*own, *papers], opening)
    figures = [opening, *(figure for section in sections for figure in _figures(section))]
    environment = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    return environment.from_string(template).render(
        study=study,
        sections=sections,
        opening=opening,
        numbers={x: n for n, x in enumerate(dict.fromkeys(filter(None, figures)), 1)},
        counts=_counts(study, inputs),
        terms=_terms(study, inputs),
        typeset=_typeset,
        note_html=lambda note: Markup(note_html(note)),
        picture=lambda path: _picture(results / path),
        first_part=lambda path: _first_part(results / path),
    )
