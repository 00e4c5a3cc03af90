"""`extends`: a spec laid over a file of defaults."""

from __future__ import annotations

import os
import re
from pathlib import Path

from attnfig import inputs
from attnfig.errors import Problem, Report, Source
from attnfig.spec.fields import to_file
from attnfig.spec.loader import load
from attnfig.spec.nodes import Mapping, is_unquoted, mark_of, merged

MAX_BASES = 40


def extended(spec: Mapping, report: Report) -> Mapping:
    """The spec over all that it extends, without that key."""
    layers: list[Mapping] = []
    names = [spec.mark.source.name] if spec.mark else []
    read: set[str] = set()
    while "extends" in spec:
        layers.append(own := Mapping(spec))
        own.mark, named = spec.mark, own.pop("extends")
        if named is None or is_unquoted(named, "null", "~"):
            spec = layers.pop()
            break
        if not isinstance(named, str):
            raise Problem('"extends" is the path of one file', mark_of(named), "that file may extend another")
        file = to_file(named)
        # One name from all folders, so that a batch says each message about it once.
        if os.path.realpath(short := os.path.normpath(file.path)) == os.path.realpath(file.path):
            file = file._replace(path=Path(short))
        inputs.note(file.path, is_base=True)
        source = file.read()
        names.append(source.name)
        if (real := os.path.realpath(file.path)) in read:
            back = next(n for n in range(1, len(names)) if _same(names[n], names[:n]))
            message = f'"extends" goes round in a cycle: {" -> ".join(names[: back + 1])}'
            raise Problem(message, file.mark, "let the shared file extend nothing")
        read.add(real)
        if len(read) > MAX_BASES:
            raise Problem(f'"extends" is over the limit of {MAX_BASES} files in a chain', file.mark)
        base = load(source, report)
        if not isinstance(base, Mapping | None):
            raise Problem(f"{source.name} is not a mapping of keys, so it cannot be extended", file.mark)
        spec = base or Mapping()
    for layer in reversed(layers):
        # A key with no value takes the default away, also one that this spec's kind does not have.
        unset = [key for key, value in layer.items() if value is None and key in spec]
        spec = merged(spec, layer)
        for key in unset:
            del spec[key]
    return spec


def note_base(source: Source) -> None:
    """For a spec whose YAML is broken, so that a batch does not take its base for a figure."""
    for line in source.lines:
        if found := re.match(r"""extends:\s+["']?([^#"'\0]*[^#"'\0\s])""", line):
            inputs.note(source.folder / found[1], is_base=True)


def _same(name: str, others: list[str]) -> bool:
    return os.path.realpath(name) in map(os.path.realpath, others)
