"""The user's own `typst`, on the CeTZ source."""

from __future__ import annotations

import os
import re

from attnfig.backends.typst_syntax import OLDEST_TYPST
from attnfig.engines.font_folders import CJK_PACKAGE, font_folders
from attnfig.engines.programs import Failure, folder_with, line_of, run
from attnfig.errors import Problem

_UPGRADE = "upgrade typst, or leave out --engine to use the embedded one"


def _if_older(banner: str, least: tuple[int, int]) -> str | None:
    """The version that the banner names, if it is older."""
    found = re.search(r"(\d+)\.(\d+)\.\d+", banner)
    return found[0] if found and (int(found[1]), int(found[2])) < least else None


def check_version(banner: str) -> None:
    """Refuses a typst that is too old for any figure. `banner` is what `typst --version` prints."""
    if version := _if_older(banner, OLDEST_TYPST):
        least = ".".join(map(str, OLDEST_TYPST))
        raise Problem(f"attnfig needs Typst {least} or later, and this is {version}", hint=_UPGRADE)


def _font_paths(banner: str) -> str:
    """The user's folders and those of our packages. Arimo is a variable font, which needs Typst 0.15."""
    folders = font_folders(CJK_PACKAGE) if _if_older(banner, (0, 15)) else font_folders()
    return os.pathsep.join(filter(None, [os.environ.get("TYPST_FONT_PATHS"), *map(str, folders)]))


def compile_cetz(source: str, format: str, dpi: float) -> bytes:
    with folder_with({"figure.typ": source.encode()}) as folder:
        # An old typst may refuse the options, and never reach the source's own check.
        check_version(banner := run("typst", ["--version"], folder).stdout)
        output = folder / f"figure.{format}"
        options = ["--creation-timestamp=0", f"--ppi={dpi:g}", "--diagnostic-format=short"]
        arguments = ["compile", *options, "figure.typ", output.name]
        result = run("typst", arguments, folder, {"TYPST_FONT_PATHS": _font_paths(banner)})
        if result.returncode or not output.exists():
            errors = [line.split("error: ", 1)[1] for line in result.stderr.splitlines() if "error: " in line]
            reason = errors[0] if errors else result.stderr.strip() or f"exit status {result.returncode}"
            if too_old := re.search("assertion failed: (.* needs Typst .*)", reason):
                raise Problem(too_old[1], hint=_UPGRADE)
            if "package" in reason:
                hint = "typst downloads CeTZ on first use; without a network, use the embedded engine"
                raise Problem(f"typst failed: {reason}", hint=hint)
            place = re.search(r"^figure\.typ:(\d+):\d+: error", result.stderr, re.M)
            line = line_of(source, place[1] if place else None)
            raise Failure(f"typst failed: {reason}", line=line)
        return output.read_bytes()
