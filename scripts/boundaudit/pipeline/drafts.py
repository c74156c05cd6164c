"""Each run has a folder of its own for its jobs' unfinished files, and a lock that shows it lives.

A job may publish its files only while that lock file exists. A later run deletes the folders whose
lock nobody holds, so the jobs of a killed run cannot overwrite its results, wherever they run.
"""

import atexit
import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

PARTIAL = Path("results/.partial")
VARIABLE = "BOUNDAUDIT_RUN"  # it names the run to its jobs


@cache
def name_run() -> None:
    os.environ[VARIABLE] = os.urandom(16).hex()


def lock_file() -> Path:
    return PARTIAL / os.environ[VARIABLE] / "lock"


def _take(lock: int) -> bool:
    import fcntl  # which Windows lacks, where the Snakefile has to get as far as its message

    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # some cluster file systems have no locks
        return not isinstance(error, BlockingIOError)
    return True


def _delete(folder: Path) -> None:
    (folder / "lock").unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.parent.rmdir()


@cache
def open_drafts() -> bool:
    """Returns whether an earlier run here was killed, and no other is at work."""
    killed = []
    for folder in list(PARTIAL.glob("*")):
        with suppress(FileNotFoundError), (folder / "lock").open("a") as other:
            killed.append(_take(other.fileno()))
            if killed[-1]:
                _delete(folder)
    lock_file().parent.mkdir(parents=True)
    _take(os.open(lock_file(), os.O_WRONLY | os.O_CREAT, 0o666))  # held until this process ends
    atexit.register(_delete, lock_file().parent.resolve())
    return bool(killed) and all(killed)
