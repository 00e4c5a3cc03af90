"""What besides its inputs decides a figure's bytes: attnfig itself, the engine and the installed fonts.

It runs before every build, so it only lists files. To load the fonts would take longer than all the rest.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from attnfig.engines import LATEX_ENGINES
from attnfig.engines.font_packages import font_folders
from attnfig.errors import Problem
from attnfig.version import __version__

_WINDOWS_PROFILES = ("%LOCALAPPDATA%", "%APPDATA%")
_FONT_FOLDERS = {
    "darwin": ("/Library/Fonts", "/System/Library/Fonts", "/Network/Library/Fonts", "~/Library/Fonts"),
    "win32": ("%SYSTEMROOT%/Fonts", *(f"{profile}/Microsoft/Windows/Fonts" for profile in _WINDOWS_PROFILES)),
}
_UNIX_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.fonts", "~/.local/share/fonts")
_CONFIGURED = re.compile(rb"<dir(\s[^>]*)?>\s*([^<]+?)\s*</dir>")


def describe(engine: str, formats: Collection[str]) -> list[object]:
    import typst

    # Two commits of attnfig may have one version number, so its files count too.
    own = sorted(_files(str(Path(__file__).parent.parent), set()))
    seen: set[tuple[int, int]] = set()
    fonts = sorted(file for folder in _font_folders() for file in _files(folder, seen))
    return [__version__, own, vars(typst)["__version__"], [*_programs(engine, formats)], fonts]


def _programs(engine: str, formats: Collection[str]) -> Iterator[object]:
    if engine == "embedded":
        return
    from attnfig.engines.programs import require, run

    names = LATEX_ENGINES if engine == "latex" else [engine]
    for name in (*names, *["pdftocairo"] * (engine != "typst" and "svg" in formats)):
        with suppress(Problem):
            answer = run(name, ["-v" if name == "pdftocairo" else "--version"], Path())
            yield require(name), answer.stdout, answer.stderr


def _font_folders() -> Iterator[str]:
    for folder in _FONT_FOLDERS.get(sys.platform, _UNIX_FONT_FOLDERS):
        yield os.path.expandvars(os.path.expanduser(folder))  # noqa: PTH111
    yield from map(str, font_folders())
    yield from filter(None, os.environ.get("TYPST_FONT_PATHS", "").split(os.pathsep))
    data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    for path in _fontconfig_files():
        with suppress(OSError):
            for attributes, name in _CONFIGURED.findall(path.read_bytes()):
                base = data if b"xdg" in attributes else path.parent if b"relative" in attributes else ""
                yield os.path.expanduser(Path(base, os.fsdecode(name)))  # noqa: PTH111


def _fontconfig_files() -> Iterator[Path]:
    if named := os.environ.get("FONTCONFIG_FILE"):
        yield Path(named)
    own = os.path.expanduser(os.environ.get("XDG_CONFIG_HOME") or "~/.config")  # noqa: PTH111
    for folder in (Path("/etc/fonts"), Path(own, "fontconfig")):
        for place in (folder, folder / "conf.d"):
            with suppress(OSError):
                yield from sorted(path for path in place.iterdir() if path.name.endswith(".conf"))


def _files(folder: str, seen: set[tuple[int, int]]) -> Iterator[tuple[str, int, int]]:
    """The name, size and time of each file under a folder. Links are followed, but never in a circle."""
    try:
        found = os.stat(folder)  # noqa: PTH116
        entries = [] if (found.st_dev, found.st_ino) in seen else list(os.scandir(folder))
    except (OSError, ValueError):
        return
    seen.add((found.st_dev, found.st_ino))
    for entry in entries:
        with suppress(OSError):
            if entry.name == "__pycache__" or entry.name.startswith("."):
                continue
            if entry.is_dir():
                yield from _files(entry.path, seen)
            else:
                found = entry.stat()
                yield entry.name, found.st_size, found.st_mtime_ns
