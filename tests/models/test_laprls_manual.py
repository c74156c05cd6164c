"""The manual's examples run, and print what their comments say."""

import re
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[2] / "docs" / "laprls.md"


@pytest.mark.parametrize(
    "code", re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
)
def test_an_example_prints_what_it_says(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*# (.*)", code, re.M)
