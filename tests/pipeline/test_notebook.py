from boundaudit.pipeline.notebook import notebook_page


def test_a_page_does_not_depend_on_when_the_kernel_flushes(tmp_path):
    source = tmp_path / "flushed.py"
    source.write_text(
        "# %% [markdown]\n# # Title\n\n# %%\nprint(6 * 7, flush=True)\nprint(6 * 9)\n"
    )
    assert "42\n54\n" in notebook_page(source, tmp_path)
