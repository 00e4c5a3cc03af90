"""Where fonts lie: in Python packages, which are the same on every machine, and on the system."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

SANS_PACKAGE = "fontpkg_arimo"
CJK_PACKAGE = "pylopdf_fonts_zh_cn"
"""That of the extra `cjk`."""
_WINDOWS_PROFILES = ("%LOCALAPPDATA%", "%APPDATA%")
_FONT_FOLDERS = {
    "darwin": ("/Library/Fonts", "/System/Library/Fonts", "/Network/Library/Fonts", "~/Library/Fonts"),
    "win32": ("%SYSTEMROOT%/Fonts", *(f"{profile}/Microsoft/Windows/Fonts" for profile in _WINDOWS_PROFILES)),
}
_UNIX_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.fonts", "~/.local/share/fonts")
_CONFIGURED = re.compile(rb"<dir(\s[^>]*)?>\s*([^<]+?)\s*</dir>")


@cache
def folder_of(package: str) -> Path | None:
    """Where its font files lie, if it is installed."""
    spec = find_spec(package)
    return Path(spec.origin).parent if spec and spec.origin else None


def font_folders(*packages: str) -> list[Path]:
    """Those of the packages that are named, or else of all."""
    return [folder for package in packages or (SANS_PACKAGE, CJK_PACKAGE) if (folder := folder_of(package))]


def all_font_folders() -> Iterator[str]:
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


@cache
def folders_named_for(families: Sequence[str]) -> tuple[str, ...]:
    """Those with a file that is named for one of these families, such as LiberationSerif-Bold.ttf."""
    names = re.compile("|".join(family.replace(" ", "[ _-]?") for family in families), re.IGNORECASE)
    walks = (os.walk(folder) for folder in dict.fromkeys(all_font_folders()))
    return tuple(
        {folder: None for walk in walks for folder, _, files in walk if any(map(names.match, files))}
    )
