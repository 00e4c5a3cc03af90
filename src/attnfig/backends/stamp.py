"""A hash in a source file's first lines, which tells whether the file is still as attnfig wrote it."""

from __future__ import annotations

import re
from typing import Literal

from attnfig.inputs import digest

_STAMP = re.compile(r"^(?:%|//) Made by attnfig\b.*sha256:([0-9a-f]+)\n", re.M)


def stamped(source: str, comment_sign: str) -> str:
    notice = "Made by attnfig, which will not overwrite this once it is edited."
    line = f"{comment_sign} {notice} sha256:{_digest(source)}\n"
    # Editors look for the engine on the very first line.
    at = source.index("\n") + 1 if source.startswith("% !TEX") else 0
    return source[:at] + line + source[at:]


def origin(content: bytes) -> Literal["ours", "edited", "foreign"]:
    # Git on Windows may have changed the line ends, which is no edit.
    text = content.decode("utf-8", "replace").replace("\r\n", "\n")
    stamp = _STAMP.search(text, 0, 1000)
    if stamp is None:
        return "foreign"
    return "ours" if stamp[1] == _digest(text[: stamp.start()] + text[stamp.end() :]) else "edited"


def _digest(text: str) -> str:
    return digest(text.encode(), 16)
