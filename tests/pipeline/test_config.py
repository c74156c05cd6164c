from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from boundaudit.papers.registry import schema
from boundaudit.pipeline.config import load_config, mended

FOLDER = Path(__file__).parents[2] / "workflow/config"


def configured(text):
    config = yaml.safe_load((FOLDER / "default.yaml").read_text())
    update_config(config, yaml.safe_load(text))
    return load_config(schema(), config)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("wang2017: {mu: [1e-3]}", "wang2017: {mu: [0.001]}"),
        ("wang2017: {mu: '0.001', replicates: '1e2'}", "wang2017: {mu: [0.001], replicates: 100}"),
        ("wang2017: {mu: [1, 1.0, 0.1, 0.10001]}", "wang2017: {mu: [0.1, 0.10001, 1]}"),
        ("manifolds: circle", "manifolds: [circle]"),
        ("claims:", "claims: []"),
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
        ("yan2009: {dependence: [600]}", "yan2009: each of `sizes` must exceed"),
        ("delta: 1.5", r"delta: .*less than 1 \(got 1.5\)"),
        ("delta: 1e-320", "delta: should be at least 1e-300"),
        ("wang2017: {ambient: 1e-6, weight: 1e12}", "^wang2017.weight: .* lost in rounding"),
        ("wang2017: 5", "wang2017: this is a section"),
        ("seed:", "seed: it has no value"),
        ("alpha: .nan", "alpha: "),
        ("seed: yes", "seed: should be a number"),
        ("manifolds: [cirlce]", "manifolds: .*'circle'"),
        ("claims: [absent.py]", "claims: there is no file absent.py"),
        (f"wang2017: {{mu: {list(range(1, 300))}}}", "wang2017.mu: .*at most 200"),
    ],
)
def test_a_mistake_names_its_key(text, message):
    with pytest.raises(ValueError, match=message):
        configured(text)


def test_a_section_given_twice_is_refused(tmp_path):
    (path := tmp_path / "mine.yaml").write_text("graph: {noise: 0}\nseed: 1\ngraph: {mu: 1}")
    with pytest.raises(ValueError, match=r"graph: given twice, in lines 1 and 3 of .*mine"):
        mended({}, [path], FOLDER / "default.yaml")


def test_a_section_with_no_keys_keeps_its_defaults():
    merged = yaml.safe_load((FOLDER / "default.yaml").read_text()) | {"wang2017": None}
    assert load_config(schema(), mended(merged, [], FOLDER / "default.yaml")) == configured("{}")


def test_the_large_configuration_has_ten_times_the_sizes_and_the_replicates():
    default, large = configured("{}"), configured((FOLDER / "large.yaml").read_text())
    for study in ("wang2017", "combined", "yan2009"):
        small, big = getattr(default, study), getattr(large, study)
        assert big.sizes == [10 * size for size in small.sizes]
        assert big.replicates == 10 * small.replicates
