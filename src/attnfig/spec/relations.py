"""The keys of what runs between parts, or stands by them: wires, marks, zooms and callouts."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from attnfig.errors import Problem
from attnfig.spec.fields import Id, Ids, LabelField, Paint, SideField, TextField, choice, real, to_text
from attnfig.spec.forms import OnDemand, parser
from attnfig.spec.looks import OF_SHAPES, Looks
from attnfig.spec.mask_key import Mask
from attnfig.spec.model import Model
from attnfig.spec.nodes import Mapping, mark_of

RouteName = Literal["elbow", "straight", "curve"]
TipsName = Literal["end", "both", "none"]
MarkForm = Literal["brace", "bracket", "arrow", "measure", "frame", "none"]


class Wire(Looks):
    lacks = OF_SHAPES
    source: Ids = Field(
        alias="from",
        min_length=1,
        description="Where it starts: a part, a port as ID.PORT, or a list of them.",
    )
    to: Ids = Field(
        min_length=1, description="Where it ends. Two lists of one length pair off; others join all to all."
    )
    via: Ids = Field([], description="The parts that it passes through, as a chain of wires.")
    mask: Mask | None = Field(
        None, description="Joins only the pairs that this mask allows. q counts along to, and k along from."
    )
    id: Id | None = Field(None, description="Its name in edit, emphasize and reveal.")
    label: LabelField | None = Field(None, description="A label beside the wire.")
    route: Annotated[RouteName, choice(RouteName)] = Field(
        "elbow", description="At right angles round what is in the way, straight, or in a smooth curve."
    )
    tips: Annotated[TipsName, choice(TipsName)] = Field("end", description="Where it has arrowheads.")
    weight: Annotated[float, real(0, 1)] | None = Field(
        None, description="Its strength, as width and darkness."
    )
    side: SideField | None = Field(
        None, description="The side that it keeps to, or that a curve bows out to."
    )

    @model_validator(mode="after")
    def _is_a_line(self) -> Wire:
        self.refuse("a wire", *self.lacks)
        self.refuse("a straight wire", *["side"] * (self.route == "straight"))
        self.refuse("a chain", *["mask"] * bool(self.via))
        return self


class Mark(Looks):
    lacks = ("width", "height")
    at: Ids = Field(min_length=1, description="The part, or the parts, that it spans.")
    form: Annotated[MarkForm, choice(MarkForm)] = Field(  # type: ignore[assignment]
        "brace",
        description="An arrow runs along the part, a measure has two tips, and none is a plain label.",
    )
    label: LabelField | None = Field(None, description="What it says.")
    side: SideField | None = Field(
        None,
        description="Where it stands. By default along the longer side, or by whole rows or columns.",
    )

    @model_validator(mode="after")
    def _shows_something(self) -> Mark:
        self.refuse("a mark", *self.lacks)
        self.refuse(f"a mark of the form {self.form}", *["pattern", "badge"] * (self.form != "frame"))
        self.refuse("a mark of the form none", *["dashed", "thickness"] * (self.form == "none"))
        if self.form == "none" and not self.label:
            raise Problem("a mark of the form none needs a label")
        return self

    def looks(self) -> dict[str, Any]:
        return {key: value for key, value in super().looks().items() if key != "form"}


_ITEM = OnDemand("attnfig.spec.items", "Item")


def _inset(value: Any) -> Any:
    return _ITEM.model.model_validate(value) if isinstance(value, Mapping) else to_text(value)


class Zoom(Model):
    at: TextField = Field(description="The part that is opened up.")
    to: Annotated[Any, _ITEM, parser(_inset, "text", "Item")] = Field(
        description="What it holds: the id of another part, or an item to place beside the figure."
    )
    side: SideField | None = Field(
        None, description="Where the item goes: by default where its cone covers least."
    )

    @model_validator(mode="after")
    def _has_use_for_its_side(self) -> Zoom:
        if self.side and isinstance(self.to, str):
            raise Problem(
                '"side" places an item, and this "to" is a part that has its place', self.location_of("side")
            )
        return self


class Callout(Model):
    at: Ids = Field(min_length=1, description="The id, or the ids, that the note is about.")
    text: LabelField = Field(description="What the note says.")
    side: SideField | None = Field(None, description="Where the note goes, by default wherever it fits best.")
    fill: Paint | None = Field(
        None, description="A ground for the note. Without one, only its rule and leader have a color."
    )

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        """A highlight names a cell by its tokens, so people try that here too."""
        if isinstance(data, dict) and isinstance(at := data.get("at"), dict):
            hint = "name a cell by its row and its column as they are drawn, from 0: weights.9.2"
            raise Problem('"at" takes ids, not a mapping', mark_of(at), hint)
        return data
