"""The targets that work on a spec once it is loaded: components, and the names of parts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from target import SPECS, Target, refusals

from attnfig import pipeline
from attnfig.engines.measuring import TypstMeasurer
from attnfig.errors import Report, Source
from attnfig.layout.context import MIN_TEXT_PT, Context
from attnfig.layout.frame import Frame
from attnfig.layout.passes.parts import Parts
from attnfig.spec.components import written_out
from attnfig.spec.loader import load
from attnfig.spec.nodes import Mapping
from attnfig.themes import Theme

_FIGURE = """
kind: flow
stack:
  - {id: keys, cells: 6}
  - {id: table, cells: [3, 4]}
  - {id: both, row: [{id: left, block: A}, {id: right, block: B}]}
  - {id: inner, kind: mask, mask: causal, tokens: [a, b, c]}
"""
_NAMES = ("keys.2-4", "table.*.1.top", "both.0-1", "inner/mask.1.0-1", "inner/queries.*", "left.right")


def _components(data: bytes, folder: Path) -> None:
    with refusals() as report:
        spec = load(Source("spec.yaml", data.decode(errors="ignore")), report)
        if isinstance(spec, Mapping):
            written_out(spec, {}, report)


def _specs_with_components() -> Iterator[bytes]:
    paths = (*SPECS.rglob("*.yaml"), *Path(pipeline.__file__).parent.glob("recipes/*.yaml"))
    return (text for path in sorted(paths) if b"for:" in (text := path.read_bytes()) or b"use:" in text)


@cache
def _laid_out() -> tuple[Frame, Context]:
    drawn = pipeline.draw(pipeline.read_spec(Source("spec.yaml", _FIGURE), (), Report()), Report())
    context = Context(Theme(), TypstMeasurer(drawn.fonts), Report(), drawn.scene.font_size, MIN_TEXT_PT)
    return drawn.figure.element().layout(context), context


def _names(data: bytes, folder: Path) -> None:
    """Each line names a part, as the end of a wire would."""
    frame, context = _laid_out()
    with refusals() as report:
        parts = Parts(frame, replace(context, report=report))
        for name in data.decode(errors="ignore").split("\n")[:6]:
            for end in parts.pointed_at(name):
                parts.shape_of(end.id)


TARGETS = {
    "components": Target(
        _components,
        _specs_with_components,
        (
            "for: ",
            "use: ",
            "with: ",
            "params: ",
            "body: ",
            "<i>",
            "<i - 1>",
            " // 0",
            "abs(",
            "1-9999",
            "9" * 30,
        ),
    ),
    "names": Target(
        _names, lambda: [name.encode() for name in _NAMES], (".*", "-", "/", ".left", "9" * 5000, "٣")
    ),
}
