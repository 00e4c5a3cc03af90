"""Skips a test whose outside tools are missing, or fails it where they are required."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from attnfig.engines.doctor import typst_package
from attnfig.engines.fonts import CJK_SANS, CJK_SERIF, SANS, TIMES, system_fonts

_FONTS = {"cjk": CJK_SERIF + CJK_SANS, "times": TIMES, "sans": SANS}
"""Fonts of the system, which TeX and a user's own Typst find too."""

OLD_TYPSTS = {
    name: Path(os.environ.get("ATTNFIG_OLD_TYPST", Path(__file__).parents[2] / ".venv/old-typst"), name)
    for name in ("typst-0.12", "typst-0.13", "typst-0.14")
}
"""The folders into which .ci/install-old-typst puts older wheels."""
MXGRAPH = Path(os.environ.get("ATTNFIG_MXGRAPH", Path(__file__).parents[2] / ".venv/mxgraph"), "node_modules")
"""Where .ci/install-mxgraph puts mxGraph and MathJax."""


def need(*tools):
    for tool in tools:
        if tool == "cetz":
            # Without them on disk, typst would try to download them.
            if not (typst_package("cetz", "0.3.4") and typst_package("oxifmt", "0.2.1")):
                pytest.skip("CeTZ 0.3.4 and oxifmt 0.2.1 are not in Typst's package folder")
            need("typst")
        elif tool == "typst":
            # Debian has no package of it.
            if not shutil.which("typst"):
                pytest.skip("typst is not installed")
        elif missing := _missing(tool):
            (pytest.fail if os.environ.get("ATTNFIG_REQUIRE_TOOLS") else pytest.skip)(missing)


def _missing(tool):
    if tool in OLD_TYPSTS:
        return None if OLD_TYPSTS[tool].is_dir() else f"{tool} is not installed; run .ci/install-old-typst"
    if tool == "mxgraph":
        return None if MXGRAPH.is_dir() else "mxgraph is not installed; run .ci/install-mxgraph"
    if tool in _FONTS:
        is_installed = any(font.family in _FONTS[tool] for font in system_fonts())
        return None if is_installed else f"no {tool} font is installed"
    found = find_spec(tool) if tool in ("torch", "transformers") else shutil.which(tool)
    return None if found else f"{tool} is not installed"
