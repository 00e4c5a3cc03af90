"""What an element is laid out with."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeVar

from attnfig.errors import Report
from attnfig.layout.frame import Frame
from attnfig.layout.look import Look, NamedStyle, changes_of, known, without_hues
from attnfig.layout.paragraph import Paragraph, stacked
from attnfig.layout.text_colors import in_theme
from attnfig.scene import EM
from attnfig.text.label import Label
from attnfig.text.measure import Measurer
from attnfig.text.wrap import wrap
from attnfig.themes import Theme

if TYPE_CHECKING:
    from attnfig.compute.scale import Scale
    from attnfig.layout.elements.figure import FigureElement
    from attnfig.spec.looks import Edit, Looks

L = TypeVar("L")

MIN_TEXT_PT = 6.0
_MIN_SCRIPTED_PT = 7.2
"""The least size of a label with scripts, which are 70% of it and so keep 5 pt."""


class Element(Protocol):
    def layout(self, context: Context) -> Frame: ...


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    theme: Theme
    measurer: Measurer
    report: Report
    font_size: float
    min_text: float
    """In points. No text is smaller, unless all of it is."""

    magnification: float = 1
    """Of the lengths that a spec gives its parts. On a slide they grow with the type."""
    room: float = math.inf
    """The width that there is."""
    tightness: float = 0
    flatness: float = 0
    """These run from 0 to 1 over the attempts to fit a width and a height."""
    matrix_height: float = 0
    """How high the cells of a matrix are to be together, if the figure has a `height` to fill."""
    sweep_frame: int = 0
    """The frame of a sweep that is drawn. 0 is the finished figure."""

    # Of the figure that the element is in.
    edits: Mapping[str, Edit] = field(default_factory=dict)
    applied: set[tuple[str, str]] = field(default_factory=set)
    """The id and the key of each edit that an element has taken. A pass sees to the others."""
    figures: Mapping[str, FigureElement] = field(default_factory=dict)
    """Those nested in it, by id."""
    insets: Sequence[Element | None] = ()
    """For each of its zooms, the item to place."""

    # From the figures round that one.
    styles: Mapping[str, NamedStyle] = field(default_factory=dict)
    is_nested: bool = False
    panel_depth: int = 0
    """How many panels it lies in."""
    least_pitch: float = 0
    """Of the cells of a matrix that has to line up with others."""
    shared_scale: Scale | None = None
    shares_legend: bool = False
    stands_alone: bool = True
    """Whether there is no title, caption or other figure that it could move against."""
    is_panel: bool = False
    """Whether the figure is itself a panel, whose small print its grid draws."""
    mentions: str = ""
    """What their specs point at. No panel leaves such a part to its neighbor."""
    show_small_print: bool = True
    show_legend: bool = True
    singles_out: bool = False
    """Whether parts are revealed or emphasized, so that it pays to keep even the smallest apart."""

    # For the whole page.
    laid_out: dict[Hashable, tuple[Frame, Report]] = field(default_factory=dict)
    paragraphs: dict[Hashable, Paragraph] = field(default_factory=dict)
    styles_in_use: dict[str, tuple[int, Label, Look, str]] = field(default_factory=dict)
    """For each entry of the legend: its rank, its text, its look and the sort of part that has it."""
    highlights: dict[Hashable, int] = field(default_factory=dict)
    """The number of each label's color, so that a color has one meaning in all panels."""

    # The scale of type, from large to small. Names of blocks and matrices are `EM`.

    @property
    def title(self) -> float:
        return self._type_size(1.25, 1.1)

    @property
    def heading(self) -> float:
        """Of sections and panels."""
        return self._type_size(1.1, 1)

    @property
    def small(self) -> float:
        """Of labels on wires, tokens, ticks and numbers."""
        return self._type_size(0.9, 0.8)

    @property
    def smallest(self) -> float:
        """Of small print and shapes."""
        return self._type_size(0.75, 0.75)

    @property
    def least_text(self) -> float:
        """What text may shrink to where it has to fit a cell."""
        return min(EM, self.in_units(self.min_text))

    def _type_size(self, loose: float, tight: float) -> float:
        """Both are in ems. Type gives way only as a last resort, so a paper's figures have the same sizes."""
        return max(EM * (tight if 1 in (self.tightness, self.flatness) else loose), self.least_text)

    @property
    def share_to_fill(self) -> float:
        """Of the room, for a drawing that takes any width. Tighter attempts leave some to callouts."""
        return 1 - self.tightness / 2

    @property
    def width_to_fill(self) -> float:
        return self.room * self.share_to_fill

    @property
    def panel_gap(self) -> float:
        return self.h_gap(24, 10)

    def in_units(self, points: float) -> float:
        return points * EM / self.font_size

    def size_of(self, points: float) -> float:
        """Of a part, a gap or a stroke."""
        return self.in_units(points) * self.magnification

    def label_of(self, id: str, default: L) -> L | Label:
        """A part's label, after the spec's edits."""
        self.applied.add((id, "label"))
        return (id in self.edits and self.edits[id].label) or default

    def paint_of(self, id: str, default: L) -> L | str:
        """A part's paint, after the spec's edits."""
        self.applied.update((id, key) for key in ("fill", "role", "paint of style"))
        return (id in self.edits and self.look_of(None, self.edits[id], sort="shape").paint) or default

    def look_of(self, id: str | None, own: Looks | None, cell: Sequence[Looks] = (), sort: str = "") -> Look:
        """Its styles, its own keys, the edit of `id`, and then the layers of one `cell` of it.

        A later layer's style replaces an earlier one's. With a `sort` of part, the styles enter the legend.
        """
        edit = self.edits.get(id or "")
        layers = [layer for layer in (own, edit, *cell) if layer]
        if id and edit:
            self.applied.update((id, key) for key in edit.looks())
        look, styles = (
            Look(),
            without_hues(self.styles, sort == "line") if self.theme.is_gray else self.styles,
        )
        for number, layer in enumerate(layers):
            is_replaced = any(later.style for later in layers[number + 1 :])
            for name in () if is_replaced else known(layer.style or (), self.styles, self.report):
                changes, legend = styles[name]
                look = look._replace(**changes)
                if legend and sort and self.show_legend:
                    use = (
                        [*self.styles].index(name),
                        legend,
                        Look(form="circle" if own and own.form == "circle" else None)._replace(**changes),
                        sort,
                    )
                    self.styles_in_use.setdefault(legend.source, use)
            if own_changes := changes_of(layer):
                look = look._replace(**own_changes)
        return look

    def warn_unused(self, reason: str, layers: Iterable[Looks | None], *keys: str) -> None:
        """Of looks that a part has nothing to show with. A style may have them, as it serves many parts."""
        for layer in filter(None, layers):
            for key in (key for key in keys if getattr(layer, key)):
                self.report.warn(f'{reason}, so its "{key}" changes nothing', layer.location_of(key))

    def h_gap(self, loose: float, tight: float) -> float:
        """A horizontal size that gives way when the figure has to be narrower."""
        return loose + (tight - loose) * self.tightness

    def v_gap(self, loose: float, flat: float) -> float:
        """A vertical size that gives way when the figure has to be lower."""
        return loose + (flat - loose) * self.flatness

    def prepare(self, labels: Iterable[Label | None]) -> None:
        """Measures many labels in one batch, which is far quicker than one by one."""
        self.measurer.measure([line for label in labels if label for line in label.lines])

    def paragraph(
        self, label: Label, limit: float = math.inf, size: float = EM, maths: bool = False
    ) -> Paragraph:
        """`maths` centers on the height of a minus sign, which suits labels that are one symbol."""
        if label.stray_hint:
            self.report.warn(
                f"{label.stray} is no macro, so it prints as typed", label.mark, label.stray_hint
            )
        elif label.stray:
            breaks = label.stray in (r"\\", r"\n")
            hint = (
                r'for two lines write "one\ntwo", in double quotes'
                if breaks
                else "LaTeX works only between dollars"
            )
            self.report.note(f"{label.stray} is outside maths, so it prints as typed", label.mark, hint)
        if size < (least := min(EM, self.in_units(_MIN_SCRIPTED_PT))) and label.has_scripts:
            size = least
        if (key := (label.lines, limit, size, maths)) not in self.paragraphs:
            lines = [part for line in label.lines for part in wrap(line, limit / size, self.measurer)]
            colored = [in_theme(line, self.theme, label.mark) for line in lines]
            self.paragraphs[key] = stacked(colored, self.measurer.measure(lines), size, maths)
        return self.paragraphs[key]
