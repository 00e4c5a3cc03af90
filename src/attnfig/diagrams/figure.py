"""From a spec's data to a figure that can be drawn, whatever its kind."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

from attnfig.diagrams import KINDS, Kind, kind_name, load_kind
from attnfig.diagrams.tables import Table
from attnfig.errors import Problem, Report, Stopped, choices_hint, closest, reporting
from attnfig.layout.context import Element
from attnfig.layout.elements.figure import FigureElement
from attnfig.spec.common import MAX_FRAMES, Figure
from attnfig.spec.nodes import Mapping, Scalar, has_key, mark_of, merged
from attnfig.spec.validation import validate
from attnfig.spec.venues import NAMED_WIDTHS
from attnfig.text.label import expanding

MAX_DEPTH, MAX_FIGURES = 20, 500


class Resolved(NamedTuple):
    kind: Kind
    spec: Figure
    contents: list[Any]
    """Of the finished figure, and then of each frame of its sweep."""
    figures: dict[str, Resolved]
    """Those inside it."""
    insets: Sequence[Element | None]
    """The item of each zoom, unless the kind places them itself."""

    def at(self, frame: int) -> Resolved:
        """As it is in one frame of a sweep. A figure with fewer frames holds its last."""
        figures = {id: figure.at(frame) for id, figure in self.figures.items()}
        return self._replace(contents=self.contents[: frame + 1][-1:], figures=figures)

    def element(self) -> FigureElement:
        kind, figures = self.kind, {id: figure.element() for id, figure in self.figures.items()}
        bodies = [*map(kind.compose, self.contents)]
        return FigureElement(
            self.spec, bodies, figures, kind.scale(self.contents[0]), kind.shares_legend, self.insets
        )

    def tables(self) -> dict[str, Table]:
        inner = {
            f"{id}/{name}": table for id, one in self.figures.items() for name, table in one.tables().items()
        }
        return self.kind.tables(self.contents[0]) | inner

    def glsl(self) -> str:
        if self.kind.shader is None:
            able = " or ".join(name for name in KINDS if load_kind(name).shader)
            message = f"only a {able} has the format glsl, and this kind is {self.spec.kind}"
            raise Problem(message, self.spec.location_of("kind"), "choose another format for this figure")
        return self.kind.shader(self.contents[0])


def resolve_spec(data: Mapping, report: Report) -> Resolved:
    return _resolved(data, report, [], count(1))


def _resolved(data: Mapping, report: Report, outer: list[Figure], n_figures: count[int]) -> Resolved:
    """`outer` are the figures that this one lies in. The last gives its macros, components and venue."""
    whole = outer[-1] if outer else None
    components = whole.components if whole else None
    if has_key(data, "components", "use", "for"):
        from attnfig.spec.components import written_out

        data, components = written_out(data, components or {}, report)
    kind = load_kind(_kind_of(data))
    macros = whole.macros if whole else None
    if data.get("macros") is not None:
        from attnfig.spec.macros import read_macros

        macros = read_macros(data["macros"], macros, report)
    if kind.model.makes_room or data.get("zooms"):
        from attnfig.spec.item_edits import with_edits_lifted

        data = with_edits_lifted(data)
    with expanding(macros):
        spec = validate(kind.model_for(data), data, report)
    if macros or components:
        spec = spec.model_copy(update={"macros": macros, "components": components})
    if spec.venue or (spec.width and spec.width.text in NAMED_WIDTHS) or (whole and whole.venue):
        from attnfig.diagrams.venue_rules import settled

        spec = settled(spec, whole or spec, report)
    content = kind.resolve(spec, report)
    if len(frames := kind.frames(content)) > MAX_FRAMES:
        raise Problem(
            f"the sweep has {len(frames):,} frames; the limit is {MAX_FRAMES}", spec.location_of("sweep")
        )
    specs, insets = dict(kind.figures(content)), list[Any]()
    if spec.zooms and not spec.makes_room:
        from attnfig.diagrams.flow import resolve_insets

        insets, zoomed = resolve_insets(spec, report)
        specs |= zoomed
    specs, figures = _with_edits(specs, spec, report), {}
    for id, inner in specs.items():
        _check_nesting(inner, [*outer, spec], next(n_figures))
        with reporting(report):
            figures[id] = _resolved(inner, report, [*outer, spec], n_figures)
    if len(figures) < len(specs):
        raise Stopped
    return Resolved(kind, spec, [content, *frames], figures, insets)


def _with_edits(specs: dict[str, Mapping], whole: Figure, report: Report) -> dict[str, Mapping]:
    """An edit of `ID/PART` is the business of the figure `ID`."""
    for name, edit in getattr(whole, "inner_edits", {}).items():
        id, _, part = name.partition("/")
        if id in specs:
            mark, specs[id] = (
                specs[id].mark,
                merged(specs[id], Mapping(edit=Mapping({Scalar.at(part, mark_of(name)): edit}))),
            )
            specs[id].mark = mark
        else:
            report.error(
                f'there is no figure "{id}" inside this one',
                mark_of(name),
                choices_hint(id, specs, "figures"),
            )
    return specs


def _check_nesting(data: Mapping, outer: list[Figure], number: int) -> None:
    """Through `extends`, a few small files can stand for any number of figures."""
    places = [
        (mark.source.name, *mark[1:]) for mark in (data.mark, *(figure.mark for figure in outer[1:])) if mark
    ]
    if data.mark and places[0] in places[1:]:
        raise Problem(
            "this figure contains itself", data.mark, "let it extend a figure that does not include it"
        )
    if len(outer) > MAX_DEPTH or number > MAX_FIGURES:
        raise Problem(
            f"the limit is {MAX_FIGURES:,} figures inside another, and {MAX_DEPTH} levels of them", data.mark
        )


def _kind_of(data: Mapping) -> str:
    if data.get("kind") is None:
        if typo := next((key for key in data if key != "kind" and closest(key, ["kind"])), None):
            raise Problem(f'unknown key "{typo}"', mark_of(typo), 'did you mean "kind"?')
        raise Problem('"kind" is missing', data.mark, f"add kind: and one of {', '.join(KINDS)}")
    if not isinstance(data["kind"], str):
        raise Problem('"kind" is one name', mark_of(data["kind"]), f"the kinds are {', '.join(KINDS)}")
    return kind_name(data["kind"], mark_of(data["kind"]))
