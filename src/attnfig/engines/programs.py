"""Runs an outside program in a folder of its own, within a time limit."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from attnfig.errors import Problem

TIMEOUT = 120

_DEBIAN = "texlive-latex-extra texlive-fonts-recommended lmodern"
_TEX = f"TeX Live, MacTeX or MiKTeX (on Debian and Ubuntu: apt install {_DEBIAN}{{}})"
INSTALL = {
    "typst": "Typst (https://github.com/typst/typst#installation)",
    "pdflatex": _TEX.format(""),
    "xelatex": _TEX.format(" texlive-xetex"),
    "lualatex": _TEX.format(" texlive-luatex"),
    "pdftocairo": "Poppler (apt install poppler-utils, or brew install poppler)",
}


class Failure(Problem):
    """An engine's complaint about the source that it was given."""

    def __init__(self, message: str, hint: str | None = None, line: str | None = None) -> None:
        super().__init__(message, hint=hint)
        self.line = line
        """The line of the source at which it stopped, if it says."""


def line_of(source: str, number: str | None) -> str | None:
    lines = source.split("\n")
    return lines[int(number) - 1] if number and 0 < int(number) <= len(lines) else None


def require(program: str) -> str:
    path = shutil.which(program)
    if path is None:
        hint = f"install {INSTALL[program]}, or leave out --engine to use the embedded Typst"
        raise Problem(f"{program} is not installed", hint=hint)
    return path


@contextmanager
def folder_with(files: Mapping[str, bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="attnfig-") as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(content)
        yield Path(folder)


def run(
    program: str, arguments: Sequence[str], folder: Path, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [str(Path(require(program)).absolute()), *arguments],
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{program} was stopped at the limit of {TIMEOUT} s") from None
    except OSError as error:
        raise Problem(f"cannot run {program}: {error.strerror}") from None


def ask_version(program: str) -> subprocess.CompletedProcess[str]:
    return run(program, ["-v" if program == "pdftocairo" else "--version"], Path())
