"""The small print under a figure, which says what was done to the numbers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from attnfig.errors import Report
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame
from attnfig.layout.guides.legend import wrapped
from attnfig.layout.paragraph import SLACK
from attnfig.scene import Box, Point
from attnfig.text.label import Label, literal, parse_label

_LINE = 250.0
"""Under a narrow figure, a line may be this long, so that it stays one line."""


def pooling_remark(n_rows: int, n_columns: int | None = None) -> list[str]:
    n_columns = n_columns or n_rows
    block = f"{n_rows} × {n_columns} cells"
    if 1 in (n_rows, n_columns):
        block = f"{n_rows * n_columns} cells of its {'row' if n_rows == 1 else 'column'}"
    return [f"A pixel is the strongest of up to {block}."] if n_rows * n_columns > 1 else []


class Subject(str):
    """The remark that says what is drawn, such as "Layer 3, head 9." Among panels it goes in the titles."""

    @property
    def phrases(self) -> list[str]:
        """A comma before a number or an id is inside a list of heads, and parts no phrases."""
        return re.split(", (?![0-9L])", f"{self[0].lower()}{self[1:-1]}")


class Thinning(str):
    """The remark that only some tokens are labeled."""


def sentence(phrases: Iterable[str]) -> list[str]:
    """The subject that they make, if there are any."""
    text = ", ".join(filter(None, phrases))
    return [Subject(f"{text[0].upper()}{text[1:]}.")] if text else []


class SmallPrint(NamedTuple):
    remarks: Sequence[str | Label]
    id: str | None = None
    is_gathered: bool = False
    """Whether it repeats the remarks of panels, which each keep their own for the caption."""
    is_hidden: bool = False
    """Whether it is passed up only for a panel's caption to name its subject, and for a note of thinning."""

    def drawn(self, above: Box, center: float, context: Context) -> Frame:
        return replace(self._shown(above, center, context), remarks=() if self.is_gathered else self.remarks)

    def _shown(self, above: Box, center: float, context: Context) -> Frame:
        if not self.remarks:
            return Frame(())
        if self.is_hidden or not (self.is_gathered or context.show_small_print):
            return Frame((), guides=[self._replace(is_hidden=True)])
        if context.is_panel:
            return Frame((), self.id, guides=[self])
        return self.under(above, center, min(context.room, max(above.width, _LINE)), context)

    def under(self, above: Box, center: float, width: float, context: Context) -> Frame:
        if not self.remarks:
            return Frame(())
        limit = width / SLACK - 1
        sources = [one.source if isinstance(one, Label) else literal(one).source for one in self.remarks]
        paragraph = context.paragraph(_broken(sources, limit, context), limit, context.smallest)
        at = Point(above.center_within(center, paragraph.width), above.bottom + 5 + paragraph.height / 2)
        return Frame([paragraph.at(at, context.theme.muted)], self.id, "Remarks")


def note_hidden_thinning(figure: Frame, report: Report) -> None:
    """For the finished figure, since the sizes that were only tried have other labels."""
    guides = (guide for frame in figure.frames() for guide in frame.guides if isinstance(guide, SmallPrint))
    for remark in (one for guide in guides if guide.is_hidden for one in guide.remarks):
        if isinstance(remark, Thinning):
            message = f"only {remark[0].lower()}{remark[1:-1]}, and no small print says so"
            report.note(message, hint="say so in your caption, or allow more width, or use crop or drop")


def caption_of(figure: Frame) -> str:
    """All the small print, drawn or not. What only some inner figures say follows their ids."""
    said: dict[str, list[str]] = {}

    def gather(frame: Frame, id: str) -> None:
        id = frame.id or id if frame.is_nested else id
        if frame.remarks:
            said.setdefault(id, []).extend(
                one.source if isinstance(one, Label) else one for one in frame.remarks
            )
        for item in frame.items:
            if isinstance(item, Frame):
                gather(item, id)

    gather(figure, "")
    whole, lists = said.pop("", []), [*said.values()]
    whole += [one for one in lists[0] if all(one in other for other in lists)] if len(lists) > 1 else []
    rests = {id: [one for one in own if one not in whole] for id, own in said.items()}
    return " ".join(
        [*dict.fromkeys(whole), *(f"({id}) {' '.join(rest)}" for id, rest in rests.items() if rest)]
    )


def _broken(sources: list[str], limit: float, context: Context) -> Label:
    """Between sentences, if each fits a line and that takes no more lines than running text."""
    whole, *sentences = (_label(source) for source in (" ".join(sources), *sources))
    context.prepare([whole, *sentences])
    total, *widths = (context.paragraph(one, size=context.smallest).ink_width for one in (whole, *sentences))
    rows = wrapped(widths, context.smallest / 2, limit)
    if total <= limit or max(widths) > limit or len(rows) > math.ceil(total / limit):
        return whole
    return _label("\n".join(" ".join(sources[n] for n in row) for row in rows))


def _label(source: str) -> Label:
    return parse_label(source)._replace(stray=None)
