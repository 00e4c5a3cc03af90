"""What besides its inputs decides a figure's bytes: attnfig itself, the engine and the installed fonts.

It runs before every build, so it only lists files. To load the fonts would take longer than all the rest.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from attnfig.engines import LATEX_ENGINES
from attnfig.engines.font_folders import all_font_folders
from attnfig.errors import Problem
from attnfig.version import __version__


def describe(engine: str, formats: Collection[str]) -> list[object]:
    import typst

    # Two commits of attnfig may have one version number, so its files count too.
    own = sorted(_files(str(Path(__file__).parent.parent), set()))
    seen: set[tuple[int, int]] = set()
    fonts = sorted(file for folder in all_font_folders() for file in _files(folder, seen))
    return [__version__, own, vars(typst)["__version__"], [*_programs(engine, formats)], fonts]


def _programs(engine: str, formats: Collection[str]) -> Iterator[object]:
    if engine == "embedded":
        return
    from attnfig.engines.programs import ask_version, require

    names = LATEX_ENGINES if engine == "latex" else [engine]
    for name in (*names, *["pdftocairo"] * (engine != "typst" and "svg" in formats)):
        with suppress(Problem):
            answer = ask_version(name)
            yield require(name), answer.stdout, answer.stderr


def _files(folder: str, seen: set[tuple[int, int]]) -> Iterator[tuple[str, int, int]]:
    """The name, size and time of each file under a folder. Links are followed, but never in a circle."""
    try:
        found = os.stat(folder)  # noqa: PTH116
        entries = [] if (found.st_dev, found.st_ino) in seen else list(os.scandir(folder))
    except (OSError, ValueError):
        return
    seen.add((found.st_dev, found.st_ino))
    for entry in entries:
        if entry.name == "__pycache__" or entry.name.startswith("."):
            continue
        with suppress(OSError):
            if entry.is_dir():
                yield from _files(entry.path, seen)
            else:
                found = entry.stat()
                yield entry.name, found.st_size, found.st_mtime_ns
