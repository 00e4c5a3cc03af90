"""Reads a text file in the encodings that editors save."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import BinaryIO, NamedTuple

from attnfig import inputs
from attnfig.errors import Mark, Problem, Source

MAX_BYTES = 2_000_000


class NamedFile(NamedTuple):
    """A path in a spec."""

    path: Path
    mark: Mark | None

    def read(self, in_folder: str = "") -> Source:
        """`in_folder` is the file to take if the path is a folder."""
        if not os.path.exists(self.path):  # noqa: PTH110
            hint = "paths are relative to the file that names them"
            hint += "; a model's name is not downloaded" if in_folder else ""
            raise Problem(f"cannot read {self.path}: there is no such file", self.mark, hint)
        return read_source(self.path / in_folder if os.path.isdir(self.path) else self.path, self.mark)  # noqa: PTH112


def read_source(path: Path, named_at: Mark | None = None) -> Source:
    inputs.note(path)
    try:
        with path.open("rb") as file:
            return read_stream(str(path), file, path.parent)
    except OSError as error:
        raise Problem(f"cannot read {path}: {error.strerror}", named_at) from None


def read_stream(name: str, stream: BinaryIO, folder: Path | None = None) -> Source:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Problem(f"{name} is over the limit of {MAX_BYTES // 10**6} MB")
    encoding = json.detect_encoding(data)
    try:
        return Source(name, _one_line_end(data.decode(encoding)), folder)
    except UnicodeDecodeError:
        text = _one_line_end(data.decode(encoding, "replace"))
        before = text[: text.index("\ufffd")].split("\n")
        mark = Mark(Source(name, text), len(before), len(before[-1]) + 1)
        hint = "it may be Windows-1252, which Notepad calls ANSI; save it as UTF-8 in your editor"
        raise Problem("the file's encoding is neither UTF-8 nor UTF-16", mark, hint) from None


def _one_line_end(text: str) -> str:
    return re.sub("\r\n?", "\n", text)
