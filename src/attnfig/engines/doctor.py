"""What this machine has for building figures, and how to get the rest."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from attnfig.engines.embedded import compile_source, font_set
from attnfig.engines.font_folders import CJK_PACKAGE, SANS_PACKAGE, folder_of
from attnfig.engines.fonts import CJK_SANS, CJK_SERIF, SANS, TIMES, TIMES_STAND_IN, font_advice, system_fonts
from attnfig.engines.programs import INSTALL, ask_version
from attnfig.engines.system_typst import check_version
from attnfig.errors import Problem


class Finding(NamedTuple):
    name: str
    found: bool
    detail: str


def examine(cetz_version: str) -> Iterator[Finding]:
    """The first finding is the only one that attnfig cannot do without."""
    try:
        compile_source("$x$", "pdf", font_set(False), 72)
        yield Finding("embedded", True, f"typst-py {version('typst')}")
    except Problem as problem:
        yield Finding("embedded", False, str(problem))
    yield from map(_program, INSTALL)
    folder = typst_package("cetz", cetz_version)
    yield Finding(
        f"CeTZ {cetz_version}",
        bool(folder),
        str(folder or "typst downloads it when it first compiles a .typ"),
    )
    yield from _fonts()


def typst_package(name: str, package_version: str) -> Path | None:
    """Where typst would find a package without the network."""
    home, env = Path.home(), os.environ.get
    if sys.platform == "win32":
        data, cache = Path(env("APPDATA", home)), Path(env("LOCALAPPDATA", home))
    elif sys.platform == "darwin":
        data, cache = home / "Library/Application Support", home / "Library/Caches"
    else:
        data, cache = (
            Path(env("XDG_DATA_HOME") or home / ".local/share"),
            Path(env("XDG_CACHE_HOME") or home / ".cache"),
        )
    roots = (
        env("TYPST_PACKAGE_PATH") or data / "typst/packages",
        env("TYPST_PACKAGE_CACHE_PATH") or cache / "typst/packages",
    )
    folders = (Path(root, "preview", name, package_version) for root in roots)
    return next((folder for folder in folders if (folder / "typst.toml").is_file()), None)


def _program(name: str) -> Finding:
    if shutil.which(name) is None:
        return Finding(name, False, f"install {INSTALL[name]}")
    try:
        result = ask_version(name)
        if name == "typst":
            check_version(result.stdout)
    except Problem as problem:
        return Finding(name, False, str(problem))
    return Finding(name, result.returncode == 0, (result.stdout + result.stderr).strip().partition("\n")[0])


def _fonts() -> Iterator[Finding]:
    installed = {font.family for font in system_fonts()}
    advice = f"install {TIMES[1]} or {TIMES[3]}; until then {TIMES_STAND_IN} stands in"
    yield _font("times font", TIMES, installed, advice)
    folder = folder_of(SANS_PACKAGE)
    yield Finding(
        "sans font", bool(folder), f"{SANS[0]}, in {folder}" if folder else "pip install fontpkg-arimo"
    )
    cjk = _font("CJK font", CJK_SERIF + CJK_SANS, installed, font_advice("字"))
    if not cjk.found and (folder := folder_of(CJK_PACKAGE)):
        cjk = Finding(cjk.name, True, f"Chinese, in {folder}; for LaTeX, {cjk.detail}")
    yield cjk


def _font(name: str, wanted: tuple[str, ...], families: set[str], advice: str) -> Finding:
    family = next((family for family in wanted if family in families), None)
    return Finding(name, family is not None, family or advice)
