"""Finds what a program written against attnfig can rely on, and records it for a release.

    python -m tests.release.interface NAME

writes NAME.json beside this file. A record is never written again.
"""

import inspect
import json
import re
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from click.testing import CliRunner

import attnfig
from attnfig import cli, errors
from attnfig.backends.formats import SUFFIXES
from attnfig.inputs import digest
from tests.support.figures import EXAMPLES, ROOT

HERE = Path(__file__).parent


def run(*arguments):
    return CliRunner().invoke(cli.attnfig, [*map(str, arguments)], catch_exceptions=False)


def lay_out_specs(files, folder):
    """The specs as the release had them, beside the data files that they read."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    (folder / "data").symlink_to(ROOT / "specs/data")


def outputs(spec, folder, formats="tikz,numbers"):
    result = run("build", spec, "-o", folder, "-f", formats, "--strict")
    assert result.exit_code == 0, result.output
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if not name.startswith("."))


def node_names(tikz):
    return sorted(re.findall(r"\\node\[[^\n]*?\] \(([A-Za-z0-9-]+)\) at", tikz.read_text("utf-8")))


def fingerprints(numbers):
    """Of each table: its labels, its masked cells, and sums that change if a value changes or moves."""
    found = {}
    for name, table in json.loads(numbers.read_text("utf-8")).items():
        values = np.array(table["values"], float).ravel()
        places = np.arange(len(values))
        layout = json.dumps([table["rows"], table["columns"], np.flatnonzero(np.isnan(values)).tolist()])
        sums = [float(f"{np.nansum(values * factor):.9g}") for factor in (1, np.sin(places + 1))]
        found[name] = [digest(layout.encode(), 12), *sums]
    return found


def _listed_ids(spec, override):
    """From the hint that a wrong id gets."""
    with mock.patch.object(errors, "_MOST_LISTED", 10**6):
        listed = re.search("[Tt]he ids are (.*)", run("check", spec, "--set", override).output)
    return listed[1].split(", ") if listed else []


def _example(spec, folder):
    names, ids = outputs(spec, folder), _listed_ids(spec, "emphasize=no-such-part")
    return {
        "outputs": names,
        "nodes": node_names(folder / f"{spec.stem}.tikz"),
        "numbers": fingerprints(folder / f"{spec.stem}.numbers.json"),
        "ids": ids,
        # A sweep makes its own frames, and takes no `reveal`.
        "ids to reveal": []
        if "sweep:" in spec.read_text("utf-8")
        else _listed_ids(spec, "reveal=[no-such-part]"),
    }


def flags():
    """A line for each thing that can be typed, and for each default."""
    found = [f"format {name} {suffix}" for name, suffix in SUFFIXES.items()]
    found += [f"kind {line.split()[0]}" for line in run("kinds").output.splitlines()]
    for name, command in {"": cli.attnfig, **cli.attnfig.commands}.items():
        found.append(f"attnfig {name}")
        for parameter in command.params:
            for word in parameter.opts:
                start = f"attnfig {name} {word}"
                found += [start, *(f"{start} {choice}" for choice in getattr(parameter.type, "choices", ()))]
                found += [f"{start} is optional"] * (not parameter.required)
                if isinstance(parameter.default, str | int | list):
                    found.append(f"{start} is {parameter.default} by default")
    return found


def calls():
    found = [f"attnfig.{name}" for name in attnfig.__all__ if getattr(attnfig, name)]
    for function in (attnfig.figure, attnfig.Figure.save, attnfig.Figure.numbers, attnfig.Figure._repr_svg_):
        for position, parameter in enumerate(inspect.signature(function).parameters.values()):
            place = position if parameter.kind < parameter.KEYWORD_ONLY else "keyword"
            found.append(f"{function.__name__} {place} {parameter.replace(annotation=parameter.empty)}")
    return found


def record():
    specs = ROOT / "specs"
    paths = (path for path in sorted(specs.rglob("*.*")) if path.parent.name != "data")
    files = {path.relative_to(specs).as_posix(): path.read_text("utf-8") for path in paths}
    with tempfile.TemporaryDirectory() as folder:
        examples = {
            spec.relative_to(specs).as_posix(): _example(spec, Path(folder, str(number)))
            for number, spec in enumerate(EXAMPLES)
        }
    return {"flags": flags(), "calls": calls(), "files": files, "examples": examples}


if __name__ == "__main__":
    with (HERE / f"{sys.argv[1]}.json").open("x", encoding="utf-8") as file:
        # A line for each entry keeps the file short enough to read.
        sections = (
            f'"{name}": '
            + (
                "{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in entries.items()) + "\n}"
                if isinstance(entries, dict)
                else json.dumps(entries, indent=0)
            )
            for name, entries in record().items()
        )
        file.write("{\n" + ",\n".join(sections) + "\n}\n")
