"""JSON: nested lists of numbers, alone or under names beside their tokens."""

from __future__ import annotations

import json
import re
from pathlib import Path

from attnfig.data.readers.base import SAVE_AGAIN, short
from attnfig.data.readers.text import mark_at, read_text
from attnfig.errors import Problem


def read(path: Path) -> object:
    text = read_text(path)
    try:
        return json.loads(text, object_pairs_hook=_mapping)
    except json.JSONDecodeError as error:
        mark = mark_at(path, text, error.lineno, error.colno)
        if error.msg == "Extra data":
            hint = "JSON Lines is not read; save one value to a file"
            raise Problem("more text follows the JSON value", mark, hint) from None
        # At most a part of one number or word follows the fault.
        if error.msg.startswith("Unterminated") or re.fullmatch(r"[\s,]*[\w.+\-\\]*\s*", text[error.pos :]):
            raise Problem("the JSON is cut off", mark, SAVE_AGAIN) from None
        hint = "JSON has double quotes, no comments and no comma before a closing bracket"
        raise Problem(f"this is not valid JSON: {error.msg.removesuffix(' at')}", mark, hint) from None
    except Problem:
        raise
    except ValueError:
        raise Problem("a number in it has too many digits") from None


def _mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise Problem(f'the key "{short(key)}" is given twice', hint="remove or rename one of the two")
        found[key] = value
    return found
