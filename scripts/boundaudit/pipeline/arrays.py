"""Archives of arrays, written one array at a time so that memory does not grow with the grid."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np


def key(*labels: object) -> str:
    return "/".join(map(str, labels))


def write_arrays(path: Path, arrays: Iterable[tuple[str, np.ndarray]]) -> None:
    """Write an .npz file, which `numpy.load` reads lazily."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)
