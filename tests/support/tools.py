"""Skips a test whose outside tools are missing, or fails it where they are required."""

import os
import shutil

import pytest

from attnfig.engines.doctor import typst_package
from attnfig.engines.embedded import font_set
from attnfig.engines.fonts import CJK_SANS, CJK_SERIF, GENERIC

_FONTS = {"cjk": CJK_SERIF + CJK_SANS, "times": GENERIC["times"][0], "sans": GENERIC["sans"][0][:-1]}


def need(*tools):
    for tool in tools:
        if tool == "cetz":
            # Without them on disk, typst would try to download them.
            if not (typst_package("cetz", "0.3.4") and typst_package("oxifmt", "0.2.1")):
                pytest.skip("CeTZ 0.3.4 and oxifmt 0.2.1 are not in Typst's package folder")
            if not shutil.which("typst"):
                pytest.skip("typst is not installed")
        elif not (
            set(_FONTS[tool]) & set(font_set(True).families()) if tool in _FONTS else shutil.which(tool)
        ):
            missing = f"no {tool} font is installed" if tool in _FONTS else f"{tool} is not installed"
            (pytest.fail if os.environ.get("ATTNFIG_REQUIRE_TOOLS") else pytest.skip)(missing)
