"""One figure, through the stages in order: YAML, model, resolved, scene, source, picture."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache, partial

from attnfig.diagrams import KINDS
from attnfig.diagrams.figure import Resolved, resolve_spec
from attnfig.engines.fonts import FontBook, font_advice
from attnfig.engines.measuring import TypstMeasurer
from attnfig.engines.missing import (
    KEYCAP,
    code_point_note,
    missing_in_latex,
    places_in,
    report_missing,
    with_missing_spelled,
)
from attnfig.errors import Mark, Problem, Report, Source, Stopped
from attnfig.layout.page import lay_out
from attnfig.renderer import Drawn, Renderer
from attnfig.spec.extends import extended, note_base
from attnfig.spec.loader import load
from attnfig.spec.nodes import Mapping, mark_of
from attnfig.spec.overrides import overridden
from attnfig.text.label import collecting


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
        hint = "a document cannot allow it, so build this spec by itself" if report.block else hint
        report.error('"raw" runs as code, so it needs --allow-raw', mark_of(data.key("raw")), hint)
    with collecting() as labels:
        figure = resolve_spec(data, report)
    in_labels = places_in(labels)
    drawn = _lay_out(figure, in_labels, report)

    def for_latex(engine: str, report: Report) -> Drawn | None:
        scenes = [drawn.scene, *(frame.scene for frame in drawn.frames)]
        missing = [char for char in missing_in_latex(scenes, drawn.fonts, engine) if char not in in_labels]
        if not missing:
            return None
        is_pdflatex = engine == "pdflatex"
        hint = "use the default engine" if is_pdflatex else font_advice(missing[0], for_latex=True)
        report.note(f"{engine if is_pdflatex else 'LaTeX'} cannot set {code_point_note(missing)}", hint=hint)
        return _lay_out(figure, in_labels, report, without=missing)

    return drawn._replace(for_latex=for_latex)


def _lay_out(
    figure: Resolved,
    in_labels: dict[str, Mark | None],
    report: Report,
    without: Collection[str] = (),
    in_dark: bool = False,
) -> Drawn:
    """The characters in `without` are printed as code points, even where a font has them."""
    spec, element = figure.spec, figure.element()
    sweeps = element.n_frames > 0
    theme = spec.make_theme(in_dark)
    spelled = {*without, KEYCAP} - in_labels.keys()
    fonts = FontBook(
        spec.font or theme.font, spec.location_of("font" if spec.font else "theme"), report, spelled
    )
    try:
        scene, *scenes = lay_out(element, theme, TypstMeasurer(fonts), report)
    finally:
        report_missing([char for char in fonts.missing if char not in without], in_labels, report)
    report.stop_on_errors()
    scene, *scenes = (with_missing_spelled(one, fonts) for one in (scene, *scenes))
    if spec.raw:
        from attnfig.scene.additions import with_additions

        sources = {"tikz": spec.raw.tikz, "typst": spec.raw.typst}
        scene, *scenes = with_additions([scene, *scenes], sources, in_every_frame=sweeps)
    frames = [Drawn(frame, fonts, figure.at(n * sweeps)) for n, frame in enumerate(scenes, 1)]
    if in_dark or not spec.follows_page:
        return Drawn(scene, fonts, figure, tuple(frames), sweeps)
    # The dark layout would only repeat the messages of the light one.
    dark = cache(lambda: _lay_out(figure, in_labels, Report(), without, in_dark=True))
    frames = [one._replace(in_dark=partial(lambda n: dark().frames[n], n)) for n, one in enumerate(frames)]
    return Drawn(scene, fonts, figure, tuple(frames), sweeps, in_dark=dark)


def expand(data: Mapping, report: Report) -> str:
    """The spec as a flow. It is drawn first, so that only a spec that works is printed."""
    from attnfig.diagrams.expansion import expanded

    return expanded(draw(data, report, allow_raw=True).figure)


def emit(
    data: Mapping,
    format: str,
    report: Report,
    allow_raw: bool = False,
    engine: str = "embedded",
    dpi: int = 300,
) -> bytes:
    """One format, which has to stand alone."""
    renderer = Renderer(draw(data, report, allow_raw), engine, dpi)
    renderer.advise([format], report)
    report.stop_on_errors()
    output = renderer.output(format)
    if (renderer.for_beamer if format == "beamer" else renderer).assets:
        raise Problem(
            "this figure needs image files beside its TikZ source", hint=f"use attnfig build -f {format}"
        )
    return output
