"""Writes a drawn figure in any format, by calling the back end or the engine that makes it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import NamedTuple, cast

from attnfig.backends.formats import ANIMATED, COMMENT_SIGNS, OF_ALL_FRAMES, OF_CONTENT, PREAMBLES
from attnfig.diagrams.figure import Resolved
from attnfig.engines.fonts import FontBook
from attnfig.engines.pictures import Compiler, PictureFormat, with_alt
from attnfig.errors import Report
from attnfig.scene import Scene, texts
from attnfig.themes import Theme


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

    def all_frames(self, with_finished: bool) -> Scene:
        """One scene. With `with_finished`, its last frame is the finished figure, which a sweep lacks."""
        from attnfig.scene.overlays import overlaid

        scenes = [frame.scene for frame in self.frames]
        return overlaid(scenes + [self.scene] * (with_finished and self.sweeps)) if scenes else self.scene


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
        self.scene, self._drawn, self._spec = drawn.scene, drawn, drawn.figure.spec
        self.engine, self.dpi, self.name = engine, dpi, name
        self.assets: dict[str, bytes] = {}
        """The files that the sources made so far need beside them."""
        self.frames = [Renderer(frame, engine, dpi, str(n)) for n, frame in enumerate(drawn.frames, 1)]
        self._theme = self._spec.make_theme()
        self._compiler = Compiler(drawn.scene, drawn.fonts, engine, dpi, self._spec.cetz_version)
        self._latex_report = Report()

    def advise(self, formats: Collection[str], report: Report) -> None:
        """Says what depends on the engine and the formats."""
        if any(map(self._stand_in, formats)):
            for diagnostic in self._latex_report.diagnostics:
                report.add(diagnostic)
        if self._spec.venue and set(formats).difference(OF_CONTENT):
            from attnfig.diagrams.venue_rules import advise

            is_picked = self.engine == "latex" and "pdf" in formats
            engine = (self._latex_renderer or self)._compiler.latex_engine() if is_picked else self.engine
            advise(self._spec, engine, formats, report)
        for format in (format for format in formats if format in ANIMATED and not self.frames):
            hint = 'add "reveal" or "sweep"'
            report.note(f"the figure has no frames, so the format {format} gives a still", hint=hint)
        if "beamer" in formats and self._spec.venue != "beamer":
            from attnfig.diagrams.venue_rules import note_size_on_slide

            note_size_on_slide(
                self.scene.width * self.scene.unit, self.scene.height * self.scene.unit, report
            )
        if "gif" in formats and self._theme.is_transparent:
            message = "a GIF cannot be partly transparent, so it keeps the theme's background"
            report.warn(message, self._spec.location_of("theme"), "use apng or svg-animated")
        if self.scene.additions:
            from attnfig.engines.additions import warn_of_omissions

            warn_of_omissions(self.scene, self.engine, formats, self._spec.location_of("raw"), report)

    def _stand_in(self, format: str) -> Renderer | None:
        """The renderer that makes this format in place of this one, if there is one."""
        is_picture = format in ("pdf", "svg", "png", "gif", "apng")
        by_latex = self._compiler.uses_latex if is_picture else format in ("tex", "tikz", "beamer")
        return self._latex_renderer if by_latex else None

    @cached_property
    def _latex_renderer(self) -> Renderer | None:
        for_latex = self._drawn.for_latex
        drawn = for_latex(self.engine, self._latex_report) if for_latex else None
        if drawn is None:
            return None
        other = Renderer(drawn, self.engine, self.dpi, self.name, self.shares_preamble)
        for ours, theirs in zip((self, *self.frames), (other, *other.frames), strict=True):
            theirs.assets = ours.assets
        return other

    @cached_property
    def for_beamer(self) -> Renderer:
        """Its TikZ fragment has all frames as overlays, and its images have a folder of their own."""
        own = (self._latex_renderer or self)._drawn
        drawn = Drawn(own.all_frames(with_finished=False), own.fonts, own.figure)
        return Renderer(drawn, self.engine, self.dpi, f"{self.name}.beamer", self.shares_preamble)

    def frame_outputs(self, format: str, finished: bytes) -> list[bytes]:
        """`finished` is this figure's own output, which serves for a frame that looks the same."""
        if format in OF_ALL_FRAMES:
            return []
        if other := self._stand_in(format):
            return other.frame_outputs(format, finished)
        if format in OF_CONTENT or format in COMMENT_SIGNS:
            has_frames = self._drawn.sweeps or format not in OF_CONTENT
            return [frame.output(format) for frame in self.frames if has_frames]
        if self._compiler.uses_latex:
            with self._blaming_raw():
                self._compiler.compile_frames([frame._compiler for frame in self.frames])
        return [finished if frame.scene == self.scene else frame.output(format) for frame in self.frames]

    def output(self, format: str) -> bytes:
        if format == "beamer":
            return self.for_beamer.output("tikz")
        if other := self._stand_in(format):
            return other.output(format)
        if format == "numbers":
            from attnfig.diagrams.tables import as_json

            return as_json(self._drawn.figure.tables()).encode()
        if format == "caption":
            return f"{self.scene.caption}\n".encode()
        if format in COMMENT_SIGNS:
            from attnfig.backends.stamp import stamped

            return stamped(self._source(format), COMMENT_SIGNS[format]).encode()
        if format == "svg-animated":
            return self._live_svg(is_animated=True)
        if format in ("gif", "apng"):
            return self._movie(format)
        return self._picture(cast(PictureFormat, format))

    def _picture(self, format: PictureFormat) -> bytes:
        with self._blaming_raw():
            picture = self._compiler.picture(format, _background(self._theme), not self._theme.is_transparent)
        if format == "svg" and self._drawn.in_dark:
            from attnfig.backends.svg.schemes import stacked

            dark, theme = self._drawn.in_dark(), self._spec.make_theme(in_dark=True)
            compiler = Compiler(dark.scene, dark.fonts, self.engine, self.dpi, self._spec.cetz_version)
            # White paper under a dark background would show as a hairline round the figure.
            picture = stacked(picture, compiler.picture("svg", _background(theme), has_paper=False))
        return with_alt(picture, self.scene.alt) if format == "svg" else picture

    def _live_svg(self, is_animated: bool) -> bytes:
        from attnfig.backends.svg.animation import Timing
        from attnfig.backends.svg.document import Look, write_svg
        from attnfig.engines.typesetting import set_lines

        themed, fonts = [(self._drawn, self._theme)], self._drawn.fonts
        if self._drawn.in_dark:
            themed.append((self._drawn.in_dark(), self._spec.make_theme(in_dark=True)))
        looks = [
            Look(drawn.all_frames(with_finished=True) if is_animated else drawn.scene, _background(theme))
            for drawn, theme in themed
        ]
        lines = (row.line for look in looks for text in texts(look.scene.items) for row in text.lines)
        timing = Timing(len(self.frames), self._spec.seconds_per_frame) if is_animated else Timing()
        return with_alt(write_svg(looks, set_lines(lines, fonts), fonts, timing).encode(), self.scene.alt)

    def _movie(self, format: str) -> bytes:
        from attnfig.engines import movies

        self._compiler.check_size(len(self.frames) or 1)
        seconds = self._spec.seconds_per_frame
        if format == "apng":
            return movies.apng(self._frame_pngs, seconds, self.dpi)
        return movies.gif(self._frame_pngs, seconds, self._theme.background.hex)

    @cached_property
    def _frame_pngs(self) -> list[bytes]:
        finished = self.output("png")
        return self.frame_outputs("png", finished) or [finished]

    def _blaming_raw(self) -> AbstractContextManager[None]:
        if not (raw := self._spec.raw):
            return nullcontext()
        from attnfig.engines.additions import blaming

        return blaming(self.scene, self.engine, raw.location_of)

    def _source(self, format: str) -> str:
        fonts, preamble = self._drawn.fonts, PREAMBLES.get(format) if self.shares_preamble else None
        if format == "glsl":
            return self._drawn.figure.glsl()
        if format == "svg-text":
            return self._live_svg(is_animated=False).decode()
        if format in ("tex", "tikz"):
            from attnfig.backends.tikz import write_tikz

            source = write_tikz(self.scene, fonts, format == "tex", self.name, preamble)
            self.assets |= source.assets
            return source.text
        if format == "drawio":
            from attnfig.backends.drawio import write_drawio

            return write_drawio(self.scene, fonts)
        from attnfig.backends.typst import write_cetz, write_plain

        scene = self._drawn.all_frames(with_finished=True)
        if format == "typ":
            return write_cetz(scene, fonts, self._spec.cetz_version, len(self.frames), preamble)
        return write_plain(scene, fonts, len(self.frames), preamble)


def _background(theme: Theme) -> str | None:
    return None if theme.is_transparent else theme.background.hex
