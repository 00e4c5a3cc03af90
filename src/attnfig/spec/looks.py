"""The keys that say how a part looks: on an item, a wire, a mark, a region, an edit or a named style."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.fields import Ids, LabelField, Length, Paint, Role, Switch, choice, to_label, to_length
from attnfig.spec.forms import choices, list_of, parser
from attnfig.spec.model import Model
from attnfig.text.label import Label

FormName = Literal["box", "pill", "circle", "bar", "narrowing", "widening"]
PatternName = Literal["hatch", "dots"]
BADGES = ("frozen", "trained")
_THICKNESSES = ("thin", "thick")
_LONGEST = 72 * 20


def to_size(value: Any) -> Length:
    if not 0 < (length := to_length(value)).points <= _LONGEST:
        raise Problem(f"expected a length above 0 and of at most 20in, not {value}")
    return length


def _thickness(value: Any) -> str | Length:
    if (name := str(value).strip().lower()) in _THICKNESSES:
        return name
    if name.isalpha() or to_size(value).points > 12:
        raise Problem(f'"{value}" is not a thickness', hint="write thin, thick, or a length of up to 4mm")
    return to_size(value)


def _badge(value: Any) -> str | Label:
    return name if (name := str(value).strip().lower()) in BADGES else to_label(value)


Size = Annotated[Length, parser(to_size, "length")]


class Looks(Model):
    lacks: ClassVar[tuple[str, ...]] = ()
    """The looks that this sort of part refuses. Hints and the schema leave them out."""

    style: Ids | None = Field(None, description="A name from styles, or a list of them. Its own keys win.")
    role: Role | None = Field(None, description="What it stands for, which gives its color.")
    fill: Paint | None = Field(None, description="The color of its inside, in place of the role's.")
    color: Paint | None = Field(None, description="The color of its text, or of a wire.")
    outline: Paint | None = Field(None, description="The color of its edge.")
    dashed: Switch | None = Field(None, description="Draws its edge or its line dashed.")
    bold: Switch | None = Field(None, description="Sets its text in bold.")
    faded: Switch | None = Field(None, description="Draws it pale, with all that is in it.")
    thickness: Annotated[str | Length, parser(_thickness, choices(*_THICKNESSES), "length")] | None = Field(
        None, description="Of its edge or its line."
    )
    pattern: Annotated[PatternName, choice(PatternName)] | None = Field(
        None, description="Drawn over its fill."
    )
    form: Annotated[FormName, choice(FormName)] | None = Field(
        None, description="Its shape. A bar is low, and the trapezoids narrow or widen along the flow."
    )
    width: Size | None = Field(None, description="Its width, or that of one cell or patch.")
    height: Size | None = Field(None, description="Its height, or that of one cell or patch.")
    badge: Annotated[str | Label, parser(_badge, {"enum": list(BADGES)}, "label")] | None = Field(
        None, description="A sign on its corner: frozen, trained, or a short label."
    )

    @classmethod
    def keys(cls) -> list[str]:
        return [key for key in super().keys() if key not in cls.lacks]  # noqa: SIM118

    def looks(self) -> dict[str, Any]:
        """Those that are set."""
        return {key: value for key in LOOK_KEYS if (value := getattr(self, key)) is not None}

    def refuse(self, what: str, *keys: str) -> None:
        for key in (key for key in keys if getattr(self, key) is not None):
            raise Problem(f'{what} takes no "{key}"', self.location_of(key))


LOOK_KEYS = tuple(Looks.keys())
OF_SHAPES = ("outline", "pattern", "form", "width", "height", "badge")
"""The looks that a line cannot have."""


class Style(Looks):
    legend: LabelField | None = Field(
        None, description="Its entry in the figure's legend, once it is in use."
    )


def _nudge(value: Any) -> tuple[float, float]:
    if not (isinstance(value, list) and len(value) == 2):
        raise Problem("a nudge is two lengths", hint="write [2mm, 0]: to the right, and up")
    right, up = (0 if part in ("0", "0.0") else to_length(part).points for part in value)
    if max(abs(right), abs(up)) > 72 * 20:
        raise Problem("a nudge is at most 20in")
    return right, up


Nudge = Annotated[tuple[float, float], parser(_nudge, list_of("length", {"enum": [0]}, least=2, most=2))]


class Edit(Looks):
    label: LabelField | None = Field(None, description="Replaces the part's label, or a stack's title.")
    nudge: Nudge | None = Field(
        None, description="How far to move it after the layout, to the right and up. Its wires follow."
    )
