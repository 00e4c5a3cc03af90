"""What each output is made from, as rules for make."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from attnfig.build.orders import Options, Outcome
from attnfig.build.readers import Readers, is_same_file
from attnfig.build.writing import content_of, write_all
from attnfig.errors import Problem

_HEADING = b"# Made by attnfig: what each figure is built from.\n"


def write_depfile(path: Path, outcomes: Sequence[Outcome], options: Options, readers: Readers) -> None:
    """Each input has an empty rule, so that make does not stop when one is renamed."""
    rules: list[str] = []
    inputs: dict[str, None] = {}
    for outcome in outcomes:
        if outcome.status != "skipped" and outcome.inputs:
            # A folder's time changes with any file in it. The one that was read there is listed.
            names = [name for name in outcome.inputs if not os.path.isdir(name)]  # noqa: PTH112
            targets = (_escaped(str(target), True) for target in outcome.job.targets(options).values())
            rules.append(f"{' '.join(targets)}: {' '.join(_escaped(name) for name in names)}\n")
            inputs |= dict.fromkeys(names)
    readers.guard([path])
    if any(is_same_file(path, output) for outcome in outcomes for output in outcome.outputs):
        raise Problem(f"{path} is one of the figures' files", hint="give the depfile another name")
    if not options.force and not _is_ours(path):
        raise Problem(f"{path} was not written by attnfig", hint="give another name, or use --force")
    empty = (f"{_escaped(name, True)}:\n" for name in inputs)
    write_all({path: _HEADING + os.fsencode("".join([*rules, *empty]))})


def _is_ours(path: Path) -> bool:
    content = content_of(path)
    return not content or content.startswith(_HEADING.strip())


def _escaped(name: str, is_target: bool = False) -> str:
    drive, name = os.path.splitdrive(name.replace(os.sep, "/"))
    name = re.sub(r"[*?\[]", r"\\\g<0>", name.replace("\\", "\0"))
    # Make reads these as its own syntax however they are quoted, but a wildcard still matches them: the end
    # of a rule, a backslash, a home folder, an archive's member and a grouped target.
    name = re.sub(r"[;|\x00-\x1f]|[ ]\Z", "?", name)
    name = re.sub(r"\A~|[)&]\Z", r"[\g<0>]", name)
    name = re.sub(r"[ #:%]" if is_target else r"[ #:]", r"\\\g<0>", name).replace("$", "$$")
    # A rule with a bare equals sign would be an assignment.
    name = name.replace("=", "$(strip =)")
    # A lone word may be a directive, such as `define`.
    return drive + re.sub(r"\A(?:define|undefine|export|unexport|override|private)\Z", r"./\g<0>", name)
