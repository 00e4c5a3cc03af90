"""From a spec's data to a figure that can be drawn, whatever its kind."""

from __future__ import annotations

from typing import Any, NamedTuple

from attnfig.diagrams import KINDS, Kind, kind_name, load_kind
from attnfig.diagrams.tables import Table
from attnfig.errors import Problem, Report, closest
from attnfig.layout.context import Context, Drawing
from attnfig.models.common import MAX_FRAMES, Figure
from attnfig.models.nodes import Mapping, mark_of
from attnfig.models.validation import validate
from attnfig.models.venues import NAMED_WIDTHS
from attnfig.text.label import expanding


class Resolved(NamedTuple):
    kind: Kind
    spec: Figure
    content: Any

    def draw(self, context: Context) -> Drawing:
        return self.kind.draw(self.content, context)

    def tables(self) -> dict[str, Table]:
        """The numbers behind the figure. A kind that shows any has a `tables` function."""
        find = getattr(self.kind, "tables", None)
        return find(self.content) if find else {}

    def sweep(self) -> list[Resolved]:
        """A figure for each frame, if the kind has a `frames` function and the spec a sweep."""
        find = getattr(self.kind, "frames", None)
        contents = find(self.content) if find else []
        if len(contents) > MAX_FRAMES:
            message = f"the sweep has {len(contents):,} frames; the limit is {MAX_FRAMES}"
            raise Problem(message, self.spec.place("sweep"))
        return [self._replace(content=content) for content in contents]

    def glsl(self) -> str:
        write = getattr(self.kind, "glsl", None)
        if write is None:
            hint = "choose another format for this figure"
            message = f"only a vector-field has the format glsl, and this kind is {self.spec.kind}"
            raise Problem(message, self.spec.place("kind"), hint)
        return str(write(self.content))


def resolve_spec(data: Mapping, report: Report, whole: Figure | None = None) -> Resolved:
    """`whole` is the figure that this one is a panel of, whose macros and venue it takes."""
    kind = load_kind(_kind_of(data))
    macros = whole.macros if whole else None
    if data.get("macros") is not None:
        from attnfig.models.macros import read_macros

        macros = read_macros(data["macros"], macros, report)
    with expanding(macros):
        spec = validate(kind.MODEL.chosen_for(data), data, report)
    if macros:
        spec = spec.model_copy(update={"macros": macros})
    if spec.venue or (spec.width and spec.width.text in NAMED_WIDTHS) or (whole and whole.venue):
        from attnfig.diagrams.venue_rules import settled

        spec = settled(spec, whole or spec, report)
    return Resolved(kind, spec, kind.resolve(spec, report))


def _kind_of(data: Mapping) -> str:
    if data.get("kind") is None:
        if typo := next((key for key in data if key != "kind" and closest(key, ["kind"])), None):
            raise Problem(f'unknown key "{typo}"', mark_of(typo), 'did you mean "kind"?')
        raise Problem('"kind" is missing', data.mark, f"add kind: and one of {', '.join(KINDS)}")
    if not isinstance(data["kind"], str):
        raise Problem('"kind" is one name', mark_of(data["kind"]), f"the kinds are {', '.join(KINDS)}")
    return kind_name(data["kind"], mark_of(data["kind"]))
