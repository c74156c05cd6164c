from pathlib import Path

import pytest
import yaml

from boundaudit.papers import registry
from boundaudit.papers.registry import schema
from boundaudit.pipeline.config import load_config, with_defaults
from boundaudit.pipeline.config_files import problem

FOLDER = Path(__file__).parents[2] / "workflow/config"


def configured(text):
    return load_config(schema(), with_defaults(yaml.safe_load(text), FOLDER / "default.yaml"))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("wang2017: {mu: [1e-3]}", "wang2017: {mu: [0.001]}"),
        ("wang2017: {mu: '0.001', replicates: '1e2'}", "wang2017: {mu: [0.001], replicates: 100}"),
        ("wang2017: {mu: [1, 1.0, 0.1, 0.10001]}", "wang2017: {mu: [0.1, 0.10001, 1]}"),
        ("manifolds: circle", "manifolds: [circle]"),
        ("claims:", "claims: []"),
        ("wang2017:\nfigures:", "{}"),
        ("papers: yan2009", "papers: [yan2009]"),
        ("figures: {width: 127 mm, formats: svg}", "figures: {width: 5in, formats: [svg]}"),
    ],
)
def test_a_value_as_people_type_it_means_the_same(typed, clean):
    assert configured(typed) == configured(clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sede: 2", "sede: unknown key; did you mean 'seed'"),
        ("wang2017: {replicate: 5}", "wang2017.replicate: unknown key; did you mean 'replicates'"),
        ("wang2017: {sizes: [-1, 10, 100]}", r"wang2017.sizes: .*\(got -1\)"),
        ("wang2017: {sizes: [10, 10.0, 100]}", "wang2017.sizes: a slope needs"),
        ("yan2009: {scales: []}", "yan2009.scales: the grid is empty"),
        ("yan2009: {dependence: [6000]}", "yan2009: each of `sizes` must exceed"),
        ("delta: 1.5", r"delta: .*less than 1 \(got 1.5\)"),
        ("delta: 1e-320", "delta: should be at least 1e-300"),
        (
            "wang2017: {ambient: 1e-6, weight: 1e12}",
            ": wang2017.weight: .* lost in rounding",
        ),
        ("wang2017: 5", "wang2017: this is a section"),
        ("seed:", "seed: it has no value"),
        ("alpha: .nan", "alpha: "),
        ("seed: yes", "seed: should be a number"),
        ("manifolds: [cirlce]", "manifolds: .*'circle'"),
        ("claims: [absent.py]", r"claims: there is no such file in /.*\(got absent.py"),
        ("wang2017: {m: [10]}", "wang2017.m: unknown key; the grid of m is 'sizes'"),
        ("yan2009: {m: [10]}", "the grid of m is 'dependence'"),
        ("yan2009: {N: [10]}", "the grid of N is 'sizes'"),
        ("datasets: {manifold: draw}", "datasets.manifold: should be a function in your file"),
        ("datasets: {example: diabetes, kernel: rbf}", "should be gaussian, laplacian, or a func"),
        ("datasets: {example: diabetes, taget: y}", "did you mean 'target'"),
        ("datasets: {example: diabetes, rows: 50}", "`rows` has no meaning"),
        ("datasets: {target: y}", "give each one of `path`"),
        (f"datasets: {{path: '{__file__}'}}", "give the `target`"),
        ("figures: {width: 84}", "figures.width: should be from 2.5in to 20in"),
        ("figures: {width: wide}", "figures.width: should be a length"),
        ("figures: {format: svg}", "figures.format: unknown key; did you mean 'formats'"),
        (f"wang2017: {{mu: {list(range(1, 300))}}}", "wang2017.mu: .*at most 200"),
    ],
)
def test_a_mistake_names_its_key(text, message):
    with pytest.raises(ValueError, match=message):
        configured(text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"graph: {noise: 0}\nseed: 1\ngraph: {mu: 1}", "graph is given twice, in lines 1 and 3"),
        (b"seed: 1\ndelta: [0.1\nalpha: 0.1", "line 2: while parsing a flow sequence; line 3: exp"),
        (b"graph:\n\tnoise: 0", "line 2: found character '\\t'"),
        ("seed: 1".encode("utf-16"), "not UTF-8"),
        (b"seed = 1", "keys and their values"),
        (b"", "keys and their values"),
        (None, "No such file or directory (looked for /"),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_line_and_the_cause(tmp_path, content, message):
    if content is not None:
        (tmp_path / "mine.yaml").write_bytes(content)
    assert message in problem(tmp_path / "mine.yaml")


@pytest.mark.parametrize("content", ['{\n\t"seed": 1\n}', "\ufeffseed: 1\r\n"])
def test_json_with_tabs_and_a_file_from_windows_are_read(tmp_path, content):
    (tmp_path / "mine.yaml").write_bytes(content.encode())
    assert problem(tmp_path / "mine.yaml") is None


def test_an_unknown_paper_is_refused():
    with pytest.raises(ValueError, match="no 'wang2071'; did you mean 'wang2017'"):
        registry.chosen(configured("papers: [wang2071]"))


def test_the_large_configuration_has_ten_times_the_sizes_and_the_replicates():
    default, large = configured("{}"), configured((FOLDER / "large.yaml").read_text())
    for study in ("wang2017", "combined"):
        small, big = getattr(default, study), getattr(large, study)
        assert big.sizes == [10 * size for size in small.sizes]
        assert big.replicates == 10 * small.replicates
    assert large.yan2009.sizes[-1] == 10 * default.yan2009.sizes[-1]
    assert large.moving_average.replicates == 10 * default.moving_average.replicates


def test_naming_the_three_papers_chooses_the_whole_study():
    config = configured("papers: [wang2017, yan2009, combined]")
    assert registry.chosen(config) == registry.PAPERS


def test_a_part_comes_with_its_paper_and_with_no_other():
    assert registry.chosen(configured("papers: [wang2017]")) == ["wang2017", "phases"]
    assert registry.chosen(configured("papers: [yan2009]")) == ["yan2009"]


def test_a_part_is_refused_without_the_paper_that_it_needs():
    with pytest.raises(ValueError, match="`combined` needs `wang2017`"):
        registry.chosen(configured("papers: [yan2009, combined]"))
