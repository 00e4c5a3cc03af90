"""From a scene to source and pictures, by the engine that was asked for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from attnfig.backends.formats import ANIMATED, COMMENT_SIGNS, OF_ALL_FRAMES, OF_CONTENT, PREAMBLES
from attnfig.diagrams.figure import Resolved
from attnfig.engines import pictures
from attnfig.engines.embedded import compile_source
from attnfig.engines.fonts import FontBook
from attnfig.errors import Report
from attnfig.scene import Scene, texts

if TYPE_CHECKING:
    from attnfig.backends.tikz import TikzSource


class Drawn(NamedTuple):
    scene: Scene
    fonts: FontBook
    figure: Resolved
    frames: tuple[Drawn, ...] = ()
    sweeps: bool = False
    """Whether the frames are those of a sweep, which each have their own content."""
    for_latex: Callable[[str, Report], Drawn | None] | None = None
    """Given the engine, draws the figure again if its tokens hold characters that only Typst can set."""
    in_dark: Callable[[], Drawn] | None = None
    """Under the theme `auto`, draws the figure again in dark colors."""


class Renderer:
    """Writes one drawn figure in any format. What several formats share is made once."""

    def __init__(
        self,
        drawn: Drawn,
        engine: str = "embedded",
        dpi: float = 300,
        name: str = "figure",
        shares_preamble: bool = False,
    ) -> None:
        """`name` is that of the output files, which TikZ source needs to find its images."""
        self.shares_preamble = shares_preamble
        self.scene, self.fonts, self.figure = drawn.scene, drawn.fonts, drawn.figure
        self.engine, self.dpi, self.name = engine, dpi, name
        self.assets: dict[str, bytes] = {}
        """The files that the sources made so far need beside them."""
        self.frames = [Renderer(frame, engine, dpi, str(n)) for n, frame in enumerate(drawn.frames, 1)]
        self._sweeps, self._for_latex = drawn.sweeps, drawn.for_latex
        self._in_dark, self._theme = drawn.in_dark, self.figure.spec.make_theme()
        self._has_paper = not self._theme.is_transparent
        """Whether pictures are on a white page, under any background that the scene paints."""
        self._latex_report = Report()
        self._typst_sources: dict[tuple[float, bool], str] = {}
        self._latex_pdf: bytes | None = None

    def advise(self, formats: Collection[str], report: Report) -> None:
        """Says what depends on the engine and the formats."""
        if any(map(self._stand_in, formats)):
            for diagnostic in self._latex_report.diagnostics:
                report.add(diagnostic)
        if self.figure.spec.venue:
            from attnfig.diagrams.venue_rules import advise

            advise(
                self.figure.spec, self._chosen_engine() if "pdf" in formats else self.engine, formats, report
            )
        for format in (format for format in formats if format in ANIMATED and not self.frames):
            hint = 'add "reveal" or "sweep"'
            report.note(f"the figure has no frames, so the format {format} gives a still", hint=hint)
        if "beamer" in formats and self.figure.spec.venue != "beamer":
            from attnfig.diagrams.venue_rules import note_size_on_slide

            note_size_on_slide(
                self.scene.width * self.scene.unit, self.scene.height * self.scene.unit, report
            )
        if "gif" in formats and self._theme.is_transparent:
            message = "a GIF cannot be partly transparent, so it keeps the theme's background"
            report.warn(message, self.figure.spec.location_of("theme"), "use apng or svg-animated")
        if self.scene.additions:
            from attnfig.engines.additions import warn_of_omissions

            warn_of_omissions(self.scene, self.engine, formats, self.figure.spec.location_of("raw"), report)

    def _stand_in(self, format: str) -> Renderer | None:
        """The renderer that makes this format in place of this one, if there is one."""
        is_picture = format in ("pdf", "svg", "png", "gif", "apng")
        by_latex = (
            self.engine not in ("embedded", "typst") if is_picture else format in ("tex", "tikz", "beamer")
        )
        return self._latex_renderer if by_latex else None

    @cached_property
    def _latex_renderer(self) -> Renderer | None:
        drawn = self._for_latex(self.engine, self._latex_report) if self._for_latex else None
        if drawn is None:
            return None
        other = Renderer(drawn, self.engine, self.dpi, self.name, self.shares_preamble)
        for ours, theirs in zip((self, *self.frames), (other, *other.frames), strict=True):
            theirs.assets = ours.assets
        return other

    @cached_property
    def for_beamer(self) -> Renderer:
        """Its TikZ fragment has all frames as overlays, and its images have a folder of their own."""
        own = self._latex_renderer or self
        drawn = Drawn(own._all_frames(with_finished=False), own.fonts, own.figure)
        return Renderer(drawn, self.engine, self.dpi, f"{self.name}.beamer", self.shares_preamble)

    def _all_frames(self, with_finished: bool) -> Scene:
        """One scene. With `with_finished`, its last frame is the finished figure, which a sweep lacks."""
        from attnfig.scene.overlays import overlaid

        scenes = [frame.scene for frame in self.frames]
        return overlaid(scenes + [self.scene] * (with_finished and self._sweeps)) if scenes else self.scene

    def _chosen_engine(self) -> str:
        if self.engine != "latex":
            return self.engine
        from attnfig.engines.latex import pick_engine

        return pick_engine(self.engine, (self._latex_renderer or self)._document.needs_unicode)

    def frame_outputs(self, format: str, finished: bytes) -> list[bytes]:
        """`finished` is this figure's own output, which serves for a frame that looks the same."""
        if format in OF_ALL_FRAMES:
            return []
        if other := self._stand_in(format):
            return other.frame_outputs(format, finished)
        if format in OF_CONTENT or format in COMMENT_SIGNS:
            has_frames = self._sweeps or format not in OF_CONTENT
            return [frame.output(format) for frame in self.frames if has_frames]
        if self.engine not in ("embedded", "typst"):
            self._compile_frames()
        return [finished if frame.scene == self.scene else frame.output(format) for frame in self.frames]

    def _compile_frames(self) -> None:
        """Together, and by one engine, even if the early frames have no label that asks for it."""
        from attnfig.engines.latex import pick_engine
        from attnfig.engines.latex_pages import compile_pages

        frames = [frame for frame in self.frames if frame._latex_pdf is None and frame.scene != self.scene]
        if not frames:
            return
        sources = [frame._tikz(standalone=True, name=frame.name) for frame in frames]
        reasons = (source.needs_unicode for source in (*sources, self._document))
        engine = pick_engine(self.engine, next(filter(None, reasons), None))
        assets = {name: png for source in sources for name, png in source.assets.items()}
        with self._blaming_raw():
            pdfs = compile_pages([source.text for source in sources], assets, engine)
        for frame, pdf in zip(frames, pdfs, strict=True):
            frame._latex_pdf = pdf

    def output(self, format: str) -> bytes:
        if format == "beamer":
            return self.for_beamer.output("tikz")
        if other := self._stand_in(format):
            return other.output(format)
        if format == "numbers":
            from attnfig.diagrams.tables import as_json

            return as_json(self.figure.tables()).encode()
        if format == "caption":
            return f"{self.scene.caption}\n".encode()
        if format in COMMENT_SIGNS:
            from attnfig.backends.stamp import stamped

            return stamped(self._source(format), COMMENT_SIGNS[format]).encode()
        if format == "svg-animated":
            return self._live_svg(is_animated=True)
        if format in ("gif", "apng"):
            return self._movie(format)
        if format == "png":
            self._check_size()
        with self._blaming_raw():
            picture = self._picture(cast(Literal["pdf", "svg", "png"], format))
        if format == "svg" and self._dark:
            from attnfig.backends.svg.schemes import stacked

            picture = stacked(picture, self._dark._picture("svg"))
        return pictures.with_alt(picture, self.scene.alt) if format == "svg" else picture

    @property
    def _background(self) -> str | None:
        return None if self._theme.is_transparent else self._theme.background.hex

    def _check_size(self, n_frames: int = 1) -> None:
        scene = self.scene
        pictures.check_png_size(scene.width * scene.unit, scene.height * scene.unit, self.dpi, n_frames)

    @cached_property
    def _dark(self) -> Renderer | None:
        """Of the figure as a dark page shows it, if that is different."""
        if self._in_dark is None:
            return None
        dark = Renderer(self._in_dark(), self.engine, self.dpi, self.name)
        # White under its background would show as a hairline round it.
        dark._theme, dark._has_paper = self.figure.spec.make_theme(in_dark=True), False
        return dark

    def _live_svg(self, is_animated: bool) -> bytes:
        from attnfig.backends.svg.animation import Timing
        from attnfig.backends.svg.document import Look, write_svg
        from attnfig.engines.typesetting import set_lines

        looks = [
            Look(
                one._all_frames(with_finished=True) if is_animated else one.scene,
                one._background,
            )
            for one in filter(None, (self, self._dark))
        ]
        lines = (row.line for look in looks for text in texts(look.scene.items) for row in text.lines)
        timing = Timing(len(self.frames), self.figure.spec.seconds_per_frame) if is_animated else Timing()
        svg = write_svg(looks, set_lines(lines, self.fonts), self.fonts, timing)
        return pictures.with_alt(svg.encode(), self.scene.alt)

    def _movie(self, format: str) -> bytes:
        from attnfig.engines import movies

        self._check_size(len(self.frames) or 1)
        seconds = self.figure.spec.seconds_per_frame
        if format == "apng":
            return movies.apng(self._frame_pngs, seconds, self.dpi)
        return movies.gif(self._frame_pngs, seconds, self._theme.background.hex)

    @cached_property
    def _frame_pngs(self) -> list[bytes]:
        finished = self.output("png")
        return self.frame_outputs("png", finished) or [finished]

    def _blaming_raw(self) -> AbstractContextManager[None]:
        if not (raw := self.figure.spec.raw):
            return nullcontext()
        from attnfig.engines.additions import blaming

        return blaming(self.scene, self.engine, raw.location_of)

    def _source(self, format: str) -> str:
        if format == "glsl":
            return self.figure.glsl()
        if format == "svg-text":
            return self._live_svg(is_animated=False).decode()
        if format in ("tex", "tikz"):
            source = self._tikz(standalone=format == "tex", name=self.name)
            self.assets |= source.assets
            return source.text
        if format == "drawio":
            from attnfig.backends.drawio import write_drawio

            return write_drawio(self.scene, self.fonts)
        from attnfig.backends.typst import write_cetz, write_plain

        scene, preamble = self._all_frames(with_finished=True), self._preamble(format)
        if format == "typ":
            return write_cetz(scene, self.fonts, self.figure.spec.cetz_version, len(self.frames), preamble)
        return write_plain(scene, self.fonts, len(self.frames), preamble)

    def _preamble(self, format: str) -> str | None:
        return PREAMBLES[format] if self.shares_preamble else None

    def _picture(self, format: Literal["pdf", "svg", "png"]) -> bytes:
        scene = self.scene._replace(pixel=72 / self.dpi) if format == "png" else self.scene
        page = "" if self._has_paper else "#set page(fill: none)\n"
        if self.engine == "embedded":
            return compile_source(
                page + self._typst(scene, on_cetz=False), format, self.fonts.loaded, self.dpi
            )
        if self.engine == "typst":
            from attnfig.engines.system_typst import compile_cetz

            return compile_cetz(page + self._typst(scene, on_cetz=True), format, self.dpi)
        pdf = self._latex_pdf = self._latex_pdf or self._compile_latex()
        if format == "pdf":
            return pdf
        if format == "svg":
            return pictures.pdf_to_svg(pdf, self._background)
        return pictures.pdf_to_png(pdf, self.dpi, is_transparent=not self._has_paper)

    def _typst(self, scene: Scene, on_cetz: bool) -> str:
        from attnfig.backends.typst import write_cetz, write_plain

        if (key := (scene.pixel, on_cetz)) not in self._typst_sources:
            self._typst_sources[key] = (
                write_cetz(scene, self.fonts, self.figure.spec.cetz_version)
                if on_cetz
                else write_plain(scene, self.fonts)
            )
        return self._typst_sources[key]

    @cached_property
    def _document(self) -> TikzSource:
        """What a TeX engine is given."""
        return self._tikz(standalone=True, name="figure")

    def _tikz(self, standalone: bool, name: str) -> TikzSource:
        from attnfig.backends.tikz import write_tikz

        return write_tikz(
            self.scene, self.fonts, standalone, name, None if standalone else self._preamble("tikz")
        )

    def _compile_latex(self) -> bytes:
        from attnfig.engines.latex import compile_latex, pick_engine

        source = self._document
        return compile_latex(source.text, source.assets, pick_engine(self.engine, source.needs_unicode))
