"""What each output is made from, as rules for make."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from attnfig.build.orders import Options, Outcome
from attnfig.build.writing import write_all
from attnfig.errors import Problem

_HEADING = b"# Made by attnfig: what each figure is built from.\n"


def write_depfile(path: Path, outcomes: Iterable[Outcome], options: Options) -> None:
    """Each input has an empty rule, so that make does not stop when one is renamed."""
    rules: list[str] = []
    inputs: dict[str, None] = {}
    for outcome in outcomes:
        if outcome.status != "skipped" and outcome.inputs:
            # A folder's time changes with any file in it. The one that was read there is listed.
            names = [name for name in outcome.inputs if not Path(name).is_dir()]
            targets = (_escaped(str(target), True) for target in outcome.job.targets(options).values())
            rules.append(f"{' '.join(targets)}: {' '.join(_escaped(name) for name in names)}\n")
            inputs |= dict.fromkeys(names)
    if not options.force and not _is_ours(path):
        raise Problem(f"{path} was not written by attnfig", hint="give another name, or use --force")
    empty = (f"{_escaped(name, True)}:\n" for name in inputs)
    write_all({path: _HEADING + os.fsencode("".join([*rules, *empty]))})


def _is_ours(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_HEADING) - 1) in (b"", _HEADING.strip())
    except OSError:
        return True


def _escaped(name: str, is_target: bool = False) -> str:
    name = re.sub(r"[ #*?\[\]]|(?<!^[A-Za-z]):", r"\\\g<0>", name.replace(os.sep, "/")).replace("$", "$$")
    # These end a rule or make it an assignment, however they are quoted. As a wildcard they still match.
    name = re.sub(r"[=;|\t\n]", "?", name)
    return name.replace("%", r"\%") if is_target else name
