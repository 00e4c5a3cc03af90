"""What `attnfig new` writes: a kind's starter, or a recipe with the files that it names."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from attnfig.build.writing import write_all
from attnfig.diagrams import KINDS, starter
from attnfig.errors import Problem, closest

RECIPES = Path(__file__).parents[1] / "recipes"


class Starter(NamedTuple):
    name: str
    spec: str
    files: list[Path]
    """Those that have to lie beside the spec."""

    def write(self, path: Path, force: bool) -> list[Path]:
        """All of its files or none. Recipes share files, so one that is there unchanged is no obstacle."""
        beside = {path.parent / file.name: file.read_bytes() for file in self.files}
        if path in beside:
            raise Problem("the spec needs a file of this name beside it", hint="give another name")
        if path.exists() and not force:
            raise Problem("the file exists", hint="give another name, or use --force to overwrite it")
        for file, content in beside.items():
            if file.exists() and not force and not _holds(file, content):
                hint = "write the spec to another folder, or use --force to overwrite it"
                raise Problem(
                    f"the spec comes with {file}, but there is another file of that name", hint=hint
                )
        write_all({path: self.spec.encode(), **beside})
        return [path, *beside]


def recipes() -> dict[str, str]:
    """Each with the first line of its comment."""
    texts = {path.stem: path.read_text("utf-8") for path in sorted(RECIPES.glob("*.yaml"))}
    return {name: text.partition("\n")[0].lstrip("# ") for name, text in texts.items()}


def find_starter(typed: str) -> Starter:
    name = "-".join(typed.lower().replace("_", " ").split())
    if name in KINDS:
        return Starter(name, starter(name), [])
    if name not in (known := recipes()):
        guess = closest(name, [*KINDS, *known])
        hint = f"The kinds are {', '.join(KINDS)}. The recipes are {', '.join(known)}"
        raise Problem(
            f'unknown kind or recipe "{typed}"', hint=f'did you mean "{guess}"? {hint}' if guess else hint
        )
    spec = (RECIPES / f"{name}.yaml").read_text("utf-8")
    words = set(re.findall(r"[\w.-]+", spec))
    files = [path for path in sorted(RECIPES.iterdir()) if path.name in words and path.suffix != ".yaml"]
    return Starter(name, spec, files)


def _holds(file: Path, content: bytes) -> bool:
    try:
        return file.stat().st_size == len(content) and file.read_bytes() == content
    except OSError:
        return False
