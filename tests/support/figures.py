"""Draws specs in memory, and looks things up in the result."""

import json
import re
from pathlib import Path
from textwrap import dedent

import yaml

from attnfig import pipeline
from attnfig.diagrams import starter
from attnfig.engines.measuring import TypstMeasurer
from attnfig.errors import Report, Source, reporting
from attnfig.layout.context import MIN_TEXT_PT, Context
from attnfig.scene import Leaf, Shape, Text, leaves, owned
from attnfig.scene import Path as Wire
from attnfig.themes import Theme
from tests.support.tools import need

ROOT = Path(__file__).resolve().parents[2]
_SPECS = sorted((ROOT / "specs").rglob("*.yaml"))
_BASES = {
    (spec.parent / name).resolve()
    for spec in _SPECS
    for name in re.findall(r"^extends: *(\S+)", spec.read_text("utf-8"), re.M)
}
EXAMPLES = [spec for spec in _SPECS if spec not in _BASES]
"""The figures. A file that others extend holds only their defaults."""


def attempt(spec, *overrides):
    """The drawn figure or None, and the report. `spec` is a path, YAML, or a dict of keys."""
    spec = json.dumps(spec) if isinstance(spec, dict) else spec
    name, text = (
        (str(spec), spec.read_text("utf-8")) if isinstance(spec, Path) else ("spec.yaml", dedent(spec))
    )
    report, drawn = Report(), None
    with reporting(report):
        drawn = pipeline.draw(
            pipeline.read_spec(Source(name, text.lstrip("\n"), Path(name).parent), overrides, report), report
        )
    return drawn, report


def draw(spec, *overrides):
    """A figure that must come without an error or a warning."""
    if re.search("[\u4e00-\u9fff]", spec.read_text("utf-8") if isinstance(spec, Path) else str(spec)):
        need("cjk")
    drawn, report = attempt(spec, *overrides)
    found = [d.render("spec") for d in report.diagnostics if d.severity != "note"]
    assert not found, found
    return drawn


def messages(spec, *overrides):
    return [diagnostic.render("spec.yaml") for diagnostic in attempt(spec, *overrides)[1].diagnostics]


def output(drawn, format, engine="embedded", dpi=300):
    return pipeline.Renderer(drawn, engine, dpi).output(format)


def tree(drawn):
    """A figure's frames, at its own size. Unlike the scene, they have lattices and empty parts."""
    context = Context(Theme(), TypstMeasurer(drawn.fonts), Report(), drawn.scene.font_size, MIN_TEXT_PT)
    return drawn.figure.element().layout(context)


def starter_keys(kind):
    return yaml.safe_load(starter(kind))


def shapes(drawn):
    return {part.id: part for part in leaves(drawn.scene.items) if isinstance(part, Shape) and part.id}


def by_owner(drawn, sort=Leaf):
    """The leaves of a sort, by the id of the innermost part that they lie in, or by "" if there is none."""
    found = {}
    for leaf, owners in owned(drawn.scene.items):
        if isinstance(leaf, sort):
            found.setdefault(owners[0] if owners else "", []).append(leaf)
    return found


def parts(drawn, sort, owner):
    return by_owner(drawn, sort).get(owner, [])


def wires(drawn):
    return [part for part in leaves(drawn.scene.items) if isinstance(part, Wire) and part.net]


def wire(drawn, start, end):
    (found,) = [path for path in wires(drawn) if (path.start, path.end) == (start, end)]
    return found


def texts(drawn):
    parts = [part for part in leaves(drawn.scene.items) if isinstance(part, Text | Shape)]
    return [text for part in parts if (text := part if isinstance(part, Text) else part.label)]


def words(drawn):
    return [text.plain() for text in texts(drawn)]
