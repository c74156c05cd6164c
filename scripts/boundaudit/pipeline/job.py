"""What a step of the workflow is given, and how its outputs come to exist whole or not at all."""

import argparse
import gc
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

PARTIAL = Path("results/.partial")


class Job(NamedTuple):
    """`settings` holds the rule's settings and its wildcards, as attributes."""

    settings: SimpleNamespace
    inputs: list[Path]
    outputs: list[Path]


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


@contextmanager
def current_job() -> Iterator[Job]:
    """Read the command line that the rules write. Outputs get their real names only on success.

    The last line of the step's log gives what it used.
    """
    parser = argparse.ArgumentParser(description="A step of the workflow: Snakemake runs it.")
    parser.add_argument("settings", type=lambda text: SimpleNamespace(**json.loads(text)))
    parser.add_argument("--input", nargs="*", type=Path, default=[])
    parser.add_argument("--output", nargs="*", type=Path, default=[])
    arguments = parser.parse_args()
    start_up = _cpu_seconds()
    gc.set_threshold(20_000)  # a step keeps most of the objects that it makes

    PARTIAL.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=PARTIAL)).resolve()  # a user's claim may change folder
    outputs = [path.resolve() for path in arguments.output]
    try:
        drafts = [folder / str(index) / path.name for index, path in enumerate(outputs)]
        for draft in drafts:
            draft.parent.mkdir()
        yield Job(arguments.settings, arguments.input, drafts)
        for draft, path in zip(drafts, outputs, strict=True):
            shutil.move(draft, path)
    finally:
        shutil.rmtree(folder)
    gc.freeze()  # or the exit would collect every module's objects once more
    import resource  # which Windows lacks, where the Snakefile has to get as far as its message

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps({"start_up_s": start_up, "cpu_s": _cpu_seconds(), "max_rss": peak}))
