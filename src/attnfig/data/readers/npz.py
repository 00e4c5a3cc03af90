"""numpy's .npz: an archive of .npy files."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from attnfig.data.readers import npy
from attnfig.data.readers.archive import Archive


def read(path: Path) -> dict[str, object]:
    archive = Archive(path)
    return {
        name.removesuffix(".npy"): npy.parse(
            archive.start(name, npy.MAX_HEADER),
            archive.size(name),
            partial(archive.read, name),
            archive.budget,
            archive.held(name),
        )
        for name in archive.names
        if name.endswith(".npy") and not name.startswith("__MACOSX/")
    }
