"""Typst's strings and arrays, and the versions of it that the emitted source works on."""

import re
from collections.abc import Iterable

OLDEST_TYPST = (0, 13)


def string(text: str) -> str:
    escaped = (c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in re.sub(r'["\\]', r"\\\g<0>", text))
    return f'"{"".join(escaped)}"'


def array(entries: Iterable[str]) -> str:
    listed = list(entries)
    return f"({', '.join(listed)}{',' * (len(listed) == 1)})"


def version_check(least: tuple[int, int] = OLDEST_TYPST, subject: str = "this figure") -> str:
    """A Typst statement that stops an older version with a plain message."""
    major, minor = least
    message = f'"{subject} needs Typst {major}.{minor} or later, and this is " + str(sys.version)'
    return f"assert(sys.version >= version({major}, {minor}), message: {message})"
