"""Text files in the encodings that editors and spreadsheets save, and lists written as text."""

from __future__ import annotations

import json
import re
from pathlib import Path

from attnfig.data.readers import FORMATS
from attnfig.data.readers.base import check_held, python_literal
from attnfig.errors import Mark, Problem, Source

_GROWTH = 8
"""Parsed text takes about this many times its size in memory."""

# json.detect_encoding judges by a byte order mark, or else by a first character that it takes to be ASCII.
# A token may be in any script, but what ends it is ASCII. This finds the first such end in UTF-16.
_SEPARATOR = re.compile(rb"(?!\xff\xfe|\xfe\xff|\0\0)(?:..){0,100}?([\t\n\r ,;]\0|\0[\t\n\r ,;])", re.S)

# The closing quote is optional, or the search would start again at each quote of an open string.
_STRING = re.compile(r"""(?:'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?)(?=(\s+['"])?)""")


def read_text(path: Path, assumed: list[str] | None = None) -> str:
    """The text, with one kind of line end. Windows-1252 is a guess, made only if `assumed` can tell of it."""
    check_held(path.stat().st_size * _GROWTH)
    data = path.read_bytes()
    sample = found[1] if (found := _SEPARATOR.match(data)) else data
    try:
        text = data.decode(json.detect_encoding(sample))
    except UnicodeDecodeError as error:
        if error.encoding != "utf-8":
            raise Problem("it is not text, or it is cut off within a character", hint=FORMATS) from None
        # A file that is UTF-8 elsewhere is damaged or mixed, and Windows-1252 would garble it.
        is_mixed = not data.decode("utf-8", "ignore").isascii()
        text = data.decode("cp1252", "replace")
        if assumed is None or is_mixed or "\ufffd" in text:
            line = data.count(b"\n", 0, error.start) + 1
            raise Problem(f"line {line} is neither UTF-8 nor UTF-16", hint="save the file as UTF-8") from None
        assumed.append("the encoding Windows-1252, since the file is not UTF-8")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = f"it is not text, nor any format that is known: line {line} holds a NUL byte"
        raise Problem(message, hint=f"{FORMATS}; save text as UTF-8")
    return re.sub("\r+\n|\r", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))


def mark_at(path: Path, text: str, line: int, column: int = 1) -> Mark:
    return Mark(Source(str(path), text, path.parent), line, column)


def parse_list(text: str) -> list[object] | None:
    """A list or a tuple as JSON or Python writes it, or None for any other text."""
    text = text.strip()
    if not text.startswith(("[", "(")):
        return None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        # numpy prints no commas between strings, and Python would join them into one.
        value = python_literal(_STRING.sub(lambda found: found[0] + "," * bool(found[1]), text))
    return list(value) if isinstance(value, list | tuple) else None
