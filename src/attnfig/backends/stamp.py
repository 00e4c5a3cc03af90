"""A hash in a source's first lines or in an image, which tells whether it is still as attnfig wrote it."""

from __future__ import annotations

import os
import re
import zlib
from pathlib import PurePath
from typing import Literal

from attnfig.inputs import digest

_STAMP = re.compile(r"^(?:%|//|<!--) Made by attnfig\b.*sha256:([0-9a-f]+)(?: -->)?\n", re.M)
_PNG_STAMP = b"tEXtComment\0Made by attnfig. sha256:"
_PNG_HEADER_SIZE = 33


def stamped(source: str, comment_sign: str) -> str:
    notice = "Made by attnfig, which will not overwrite this once it is edited."
    is_xml = comment_sign == "<!--"
    line = f"{comment_sign} {notice} sha256:{_digest(source)}{' -->' * is_xml}\n"
    # Editors look on the very first line for TeX's engine, and for the root of an XML file.
    at = source.index("\n") + 1 if is_xml or source.startswith("% !TEX") else 0
    return source[:at] + line + source[at:]


def origin(content: bytes) -> Literal["ours", "edited", "foreign"]:
    # Git on Windows may have changed the line ends, which is no edit.
    text = content.decode("utf-8", "replace").replace("\r\n", "\n")
    stamp = _STAMP.search(text, 0, 1000)
    if stamp is None:
        return "foreign"
    return "ours" if stamp[1] == _digest(text[: stamp.start()] + text[stamp.end() :]) else "edited"


def stamped_png(png: bytes, path: PurePath) -> bytes:
    """The hash covers the image's name and its folder's, so a copy under another name is the user's."""
    chunk = _PNG_STAMP + digest([os.fsencode("/".join(path.parts[-2:])), png], 16).encode()
    length, checksum = (number.to_bytes(4, "big") for number in (len(chunk) - 4, zlib.crc32(chunk)))
    return png[:_PNG_HEADER_SIZE] + length + chunk + checksum + png[_PNG_HEADER_SIZE:]


def unstamped_png(content: bytes, path: PurePath) -> tuple[bytes, bool]:
    """The image without its stamp, and whether it had one that is intact."""
    png = content[:_PNG_HEADER_SIZE] + content[_PNG_HEADER_SIZE + len(stamped_png(b"", path)) :]
    return (png, True) if stamped_png(png, path) == content else (content, False)


def _digest(text: str) -> str:
    return digest(text.encode(), 16)
