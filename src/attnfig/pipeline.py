"""One figure, through the stages in order: YAML, model, resolved, scene, source, picture."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attnfig.diagrams import KINDS
from attnfig.diagrams.figure import resolve_spec
from attnfig.engines.fonts import FontBook, font_advice
from attnfig.engines.measuring import TypstMeasurer
from attnfig.errors import Mark, Problem, Report, Source, Stopped, name_character
from attnfig.layout.context import Context, Drawing
from attnfig.layout.figure import lay_out
from attnfig.models.extends import extended, note_base
from attnfig.models.loader import load
from attnfig.models.nodes import Mapping, mark_of
from attnfig.models.overrides import overridden
from attnfig.renderer import Drawn, Renderer
from attnfig.themes import Theme

_MOST_MISSING = 5


def read_spec(source: Source, overrides: Sequence[str], report: Report) -> Mapping:
    try:
        data = load(source, report)
    except (Problem, Stopped):
        note_base(source)
        raise
    if not isinstance(data, Mapping):
        hint = f"start with a line such as kind: {next(iter(KINDS))}, with a space after the colon"
        raise Problem(
            "the spec is empty" if data is None else "a spec is a mapping of keys", mark_of(data), hint
        )
    # The base comes in first, since an override may reach into one of its lists.
    for assignment in overrides:
        if assignment.partition("=")[0].strip() == "extends":
            data = overridden(data, assignment, report)
    data = extended(data, report)
    for assignment in overrides:
        if assignment.partition("=")[0].strip() != "extends":
            data = overridden(data, assignment, report)
    return data


def draw(data: Mapping, report: Report, allow_raw: bool = False) -> Drawn:
    if data.get("raw") is not None and not allow_raw:
        hint = "if you trust this spec, pass --allow-raw (in Python, allow_raw=True)"
        report.error('"raw" runs as code, so it needs --allow-raw', mark_of(data.key("raw")), hint)
    figure = resolve_spec(data, report)
    spec, sweep = figure.spec, figure.sweep()
    theme = Theme(spec.theme.base, spec.theme.colors) if spec.theme else Theme()
    fonts = FontBook(spec.font or theme.font, spec.place("font" if spec.font else "theme"), report)
    members: dict[str, list[str]] = {}

    def finished(context: Context) -> Drawing:
        drawing = figure.draw(context)
        members.update(drawing.members)
        return drawing

    try:
        draws = [finished, *(version.draw for version in sweep)]
        scene, *scenes = lay_out(spec, draws, theme, TypstMeasurer(fonts), report)
    finally:
        for char in fonts.missing[:_MOST_MISSING]:
            report.error(f"no font has {name_character(char)}", _find(char, data), font_advice(char))
    report.stop_on_errors()
    if spec.raw:
        from attnfig.scene.additions import with_additions

        sources = {"tikz": spec.raw.tikz, "typst": spec.raw.typst}
        scene, *scenes = with_additions([scene, *scenes], sources, members, in_every_frame=bool(sweep))
    frames = (Drawn(frame, fonts, sweep[n] if sweep else figure) for n, frame in enumerate(scenes))
    return Drawn(scene, fonts, figure, tuple(frames), bool(sweep))


def expand(data: Mapping, report: Report) -> str:
    """The spec as a flow. It is drawn first, so that only a spec that works is printed."""
    from attnfig.diagrams.expansion import expanded

    return expanded(draw(data, report, allow_raw=True).figure)


def _find(char: str, value: Any) -> Mark | None:
    """The first value in the spec that holds the character."""
    if isinstance(value, str):
        return mark_of(value) if char in value else None
    if not isinstance(value, dict | list):
        return None
    parts = [part for key, part in value.items() if key != "alt"] if isinstance(value, dict) else value
    return next((mark for part in parts if (mark := _find(char, part))), None)


def emit(data: Mapping, format: str, report: Report, allow_raw: bool = False) -> bytes:
    """One format, which has to stand alone."""
    renderer = Renderer(draw(data, report, allow_raw))
    renderer.advise([format], report)
    report.stop_on_errors()
    output = renderer.output(format)
    if renderer.assets:
        raise Problem(
            "this figure needs image files beside its TikZ source", hint=f"use attnfig build -f {format}"
        )
    return output
