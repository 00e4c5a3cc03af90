"""The key `macros`: a mapping, a .tex file of definitions, or a list of those."""

from __future__ import annotations

import os
import re
from typing import Any

from attnfig.errors import Problem, Report, reporting
from attnfig.spec.fields import listed, to_file, to_text
from attnfig.spec.files import NamedFile
from attnfig.spec.nodes import Mapping, in_quotes, is_unquoted, mark_of
from attnfig.text.macros import Macros
from attnfig.text.macros.definitions import read_definitions
from attnfig.text.macros.tokens import Definition, tokens_of

MAX_FILES = 40


def read_macros(value: Any, outer: Macros | None, report: Report) -> Macros:
    """Laid over `outer`, the macros of the figure that a panel is in."""
    known = dict(outer.definitions) if outer else {}
    n_errors = report.n_errors
    for part in listed(value):
        if isinstance(part, Mapping):
            for name, body in part.items():
                with reporting(report):
                    definition = _defined(name, body)
                    known[definition.name] = definition
        elif isinstance(part, str) and part.strip() and not re.match(r"\s*\\\w+\*?\s*[{\\].*}", part, re.S):
            if not is_unquoted(part, "null", "~"):
                _read(to_file(part), known, set())
        else:
            hint = r"write macros: macros.tex, or macros: {vq: '\bm{q}'}"
            report.error('"macros" is a .tex file or a mapping', mark_of(part) or mark_of(value), hint)
    if report.n_errors > n_errors:
        report.stop_on_errors()
    return Macros(known)


def _defined(key: str, value: Any) -> Definition:
    name = "\\" + key.strip().removeprefix("\\")
    if not re.fullmatch(r"\\(?:[A-Za-z]+|[0-9])", name):
        hint = r"a name is letters, and arguments need no count: norm: '\lVert #1 \rVert'"
        raise Problem(f'"{key}" cannot be the name of a macro', mark_of(key), hint)
    mark = mark_of(value) or mark_of(key)
    line = mark.source.line(mark.line)[mark.column - 1 :].rstrip() if mark else ""
    if not getattr(value, "quoted", False) and re.match(rf"{re.escape(str(value or f'{key}:'))}\s+#\d", line):
        typed = line if value else line[len(key) + 1 :].strip()
        message = "YAML reads # after a space as the start of a comment"
        raise Problem(message, mark, f"put the definition in quotes: {in_quotes(typed)}")
    try:
        body = tokens_of(to_text(value).strip())
    except Problem as problem:
        raise Problem(problem.diagnostic.message, mark, problem.diagnostic.hint) from None
    slots = [int(text[1]) for text in body if re.fullmatch("#[1-9]", text)]
    return Definition(name, mark_of(key), body, max(slots, default=0))


def _read(file: NamedFile, known: dict[str, Definition], seen: set[str]) -> None:
    seen.add(os.path.realpath(file.path))
    if len(seen) > MAX_FILES:
        raise Problem(f'"macros" is over the limit of {MAX_FILES} files joined by \\input', file.mark)

    def include(name: str) -> None:
        """TeX looks from the paper's folder, which may be above this one. Any other file is TeX's own."""
        folders = (file.path.parent.joinpath(*[".."] * up) for up in range(3))
        paths = (folder / (name + suffix) for folder in folders for suffix in (".tex", ""))
        path = next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113
        if path and os.path.realpath(path) not in seen:
            _read(NamedFile(path, file.mark), known, seen)

    read_definitions(file.read(), known, include)
