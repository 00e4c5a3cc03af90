"""The fonts that come as Python packages, and so are the same on every machine."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from pathlib import Path

SANS_PACKAGE = "fontpkg_arimo"
CJK_PACKAGE = "pylopdf_fonts_zh_cn"
"""That of the extra `cjk`."""


@cache
def folder_of(package: str) -> Path | None:
    """Where its font files lie, if it is installed."""
    spec = find_spec(package)
    return Path(spec.origin).parent if spec and spec.origin else None


def font_folders(*packages: str) -> list[Path]:
    """Those of the packages that are named, or else of all."""
    return [folder for package in packages or (SANS_PACKAGE, CJK_PACKAGE) if (folder := folder_of(package))]
