"""The keys that every kind has."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from attnfig.errors import Problem
from attnfig.spec.fields import (
    Id,
    Ids,
    LabelField,
    Length,
    SideField,
    Switch,
    TextField,
    integer,
    listed,
    real,
    to_length,
    to_number,
    to_text,
)
from attnfig.spec.forms import (
    NUMERAL,
    any_of,
    choices,
    described,
    list_of,
    mapping_of,
    matching,
    on_demand,
    parser,
    with_keys,
    written_as,
)
from attnfig.spec.model import Model as Model
from attnfig.spec.nodes import mark_of
from attnfig.spec.venues import NAMED_WIDTHS, to_venue, to_width, venue_names
from attnfig.themes import Theme, ThemeName

if TYPE_CHECKING:
    from attnfig.spec.looks import Edit, Style
    from attnfig.spec.raw import Raw
    from attnfig.spec.relations import Callout, Mark, Wire, Zoom
    from attnfig.spec.theme import ThemeChoice
else:
    Edit = on_demand("attnfig.spec.looks", "Edit")
    Style = on_demand("attnfig.spec.looks", "Style")
    Raw = on_demand("attnfig.spec.raw", "Raw")
    Callout = on_demand("attnfig.spec.relations", "Callout")
    Mark = on_demand("attnfig.spec.relations", "Mark")
    Wire = on_demand("attnfig.spec.relations", "Wire")
    Zoom = on_demand("attnfig.spec.relations", "Zoom")
    ThemeChoice = on_demand("attnfig.spec.theme", "ThemeChoice")

FORMAT_VERSION = 1
CETZ_VERSION = "0.3.4"
MAX_FRAMES, MAX_WIRES = 100, 2000


def _version(value: Any) -> int:
    if to_number(value) != FORMAT_VERSION:
        hint = f"write version: {FORMAT_VERSION}, or upgrade attnfig for a newer spec"
        raise Problem(f"this attnfig reads spec format {FORMAT_VERSION}, not {value}", hint=hint)
    return FORMAT_VERSION


def _cetz_version(value: Any) -> str:
    if not re.fullmatch(r"[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}", text := to_text(value)):
        raise Problem(f'"{text}" is not a version', hint="give three numbers, as in 0.4.2")
    if [int(part) for part in text.split(".")] < [0, 3, 4]:
        raise Problem(f"CeTZ {text} is too old for current Typst", hint="use 0.3.4 or later")
    return str(text)


def _font(value: Any) -> str:
    if not re.fullmatch(r"[^\W_](?:[^\W_]|[ .+-]){0,79}", text := to_text(value)):
        raise Problem(f'"{text}" is not the name of a font', hint="use serif, times, sans or a family's name")
    return text


Groups = tuple[tuple[str, ...], ...]


class OneByOne(tuple[str, ...]):
    """A name such as `weights.*` that stands alone in `reveal`. Each of its parts takes a frame."""


def _group(value: Any) -> tuple[str, ...]:
    is_list_of_parts = isinstance(value, str) and "*" in value.split(".")
    return (OneByOne if is_list_of_parts else tuple)(map(to_text, listed(value)))


def _reveal(value: Any) -> Literal["steps"] | Groups:
    example = "write steps, or a group of ids for each frame, as in [[q, k], softmax]"
    if isinstance(value, str) and value.strip().lower() == "steps":
        return "steps"
    if not isinstance(value, list):
        raise Problem('"reveal" is steps or a list', hint=example)
    if not value:
        raise Problem('"reveal" is empty', hint=example)
    if len(value) > MAX_FRAMES:
        raise Problem(f"there are {len(value):,} frames; the limit is {MAX_FRAMES}", hint="join some groups")
    groups = tuple(map(_group, value))
    first: dict[str, int] = {}
    for number, group in enumerate(groups, 1):
        if not group:
            hint = "name at least one id, if only one that would be there anyway"
            raise Problem(f'group {number} of "reveal" is empty', mark_of(value[number - 1]), hint)
        for id in group:
            if first.setdefault(id, number) != number:
                hint = "a part stays once it is shown, so name it only once"
                raise Problem(f'"{id}" is in group {first[id]} and in group {number}', mark_of(id), hint)
    return groups


Edits = dict[TextField, Edit]


_VERSION = {"title": "a version", **matching(r"[0-9]+\.[0-9]+\.[0-9]+")}
_FAMILY = {"title": "a family", "type": "string"}
_GROUPS = list_of("text", list_of("text", least=1), least=1, most=MAX_FRAMES)
_MACROS = any_of("path", mapping_of("text", "a mapping of names to definitions"))
_COMPONENT = with_keys(
    {
        "params": described("Each parameter, with its default.", {"type": ["object", "null"]}),
        "body": described("What a use stands for. <name> is replaced by its value.", {"type": "object"}),
    }
) | {"type": ["object", "null"]}


def to_height(value: Any) -> Length:
    if not 0 < (length := to_length(value)).points <= 200 * 72:
        raise Problem(f"the height must be more than nothing and at most 200in, not {length.text}")
    return length


class Figure(Model):
    defines_parts: ClassVar[frozenset[str]] = frozenset()
    """The keys that decide which parts the figure has. While one is wrong, ids cannot be checked.

    `KEY.*` stands for all the keys inside one.
    """

    needs_one_of: ClassVar[tuple[str, ...]] = ()
    """For the JSON Schema: keys of which a spec must have one."""

    to_shrink: ClassVar[str] = "show less, or split the figure"
    """The advice when it is too large for a slide."""
    makes_room: ClassVar[bool] = False
    """Whether its layout keeps room for wires, marks and zooms, and so draws them itself."""

    kind: TextField = Field(description="The kind of figure.")
    version: Annotated[int, parser(_version, {"enum": [FORMAT_VERSION]}, matching(NUMERAL))] = Field(
        FORMAT_VERSION, description="The spec format."
    )
    title: LabelField | None = Field(None, description="A heading over the figure.")
    alt: TextField | None = Field(None, description="Alternative text for the SVG. By default the title.")
    theme: ThemeChoice | None = Field(
        None,
        description="Colors and strokes: paper (the default), print, dark, slides, auto, or {base, colors}.",
    )
    font: Annotated[str, parser(_font, {"enum": ["serif", "times", "sans"]}, _FAMILY)] | None = Field(
        None, description="The font of the text: serif (the default), times, sans, or an installed family."
    )
    font_size: Annotated[float, real(4, 72, "pt")] | None = Field(
        None, description="The size of the text in points, 8 by default. The whole figure scales with it."
    )
    width: Annotated[Length, parser(to_width, "length", choices(*NAMED_WIDTHS))] | None = Field(
        None, description="The most that the figure may be wide: a length, or the venue's column or text."
    )
    height: Annotated[Length, parser(to_height, "length")] | None = Field(
        None,
        description="The most that the figure may be high. A matrix fills it, even with oblong cells.",
    )
    venue: Annotated[str, parser(to_venue, venue_names)] | None = Field(
        None,
        description="Sets the font, its size, and the widths column and text, and checks the venue's rules.",
    )
    extends: Annotated[str, parser(to_text, "path")] | None = Field(
        None, description="A YAML file of defaults."
    )
    macros: Annotated[Any, written_as(_MACROS, list_of(_MACROS))] = Field(
        None,
        description="LaTeX macros for labels: a mapping, a .tex file of definitions, or a list of those.",
    )
    """Once the spec is resolved, these are the `Macros` that were read."""
    components: Annotated[Any, written_as(mapping_of(_COMPONENT, "a mapping of names to components"))] = (
        Field(None, description="Parts to use by name, each as {params, body}.")
    )
    """Once the spec is resolved, these are all the `Components` that it may use."""
    raw: Raw | None = Field(None, description="Your own source, appended as it is. Needs --allow-raw.")
    cetz_version: Annotated[str, parser(_cetz_version, _VERSION)] = Field(
        CETZ_VERSION, description="The CeTZ that the .typ file imports: the default or a later one."
    )
    index_base: Annotated[int, integer(0, 1)] = Field(
        0, description="1 prints layers and heads from 1. Keys and ids still count from 0."
    )
    show_small_print: Switch = Field(
        True, description="false leaves out the small print, also that of the figures inside this one."
    )
    wires: list[Wire] = Field([], max_length=MAX_WIRES, description="Extra wires, routed round the parts.")
    marks: list[Mark] = Field([], max_length=200, description="Braces, brackets, arrows and frames on parts.")
    zooms: list[Zoom] = Field([], max_length=20, description="Parts that are opened up beside the figure.")
    styles: dict[Id, Style] = Field(
        {}, max_length=100, description="Looks by name, also for the figures inside."
    )
    show_legend: Switch = Field(
        True, description="The legend of the styles in use and the kind's own, also of the figures inside."
    )
    legend_side: SideField = Field("bottom", description="Where the legend of the styles goes.")
    callouts: list[Callout] = Field([], max_length=200, description="Notes that wrap and place themselves.")
    edit: Edits = Field({}, description="Changes to parts, by id.")
    emphasize: Ids = Field(
        [], description="The ids to keep in color, with a heavier outline; the rest turns gray."
    )
    reveal: Annotated[Literal["steps"] | Groups, parser(_reveal, choices("steps"), _GROUPS)] | None = Field(
        None, description="Frames for slides: steps, or a list of id groups that appear one after another."
    )
    frame_seconds: Annotated[float, real(0.02, 60)] | None = Field(
        None, description="How long an animation shows each frame, 1 second by default."
    )

    @property
    def seconds_per_frame(self) -> float:
        return self.frame_seconds or 1

    @property
    def follows_page(self) -> bool:
        """Whether its SVGs are light or dark as the page is."""
        return bool(self.theme and self.theme.base == "auto")

    def make_theme(self, in_dark: bool = False) -> Theme:
        name: ThemeName = "slides" if self.is_slide else "paper"
        if self.theme and "base" in self.theme.model_fields_set and self.theme.base != "auto":
            name = self.theme.base
        return Theme(name, self.theme.colors if self.theme else None, self.is_slide, in_dark)

    @property
    def is_slide(self) -> bool:
        """A venue says whether the figure is for a slide. Without one, the theme does."""
        return self.venue == "beamer" if self.venue else bool(self.theme and self.theme.base == "slides")

    @property
    def mentions(self) -> str:
        """The keys that point at parts, as one text in which to look for an id."""
        keys = ("wires", "marks", "zooms", "callouts", "edit", "emphasize", "raw")
        return " ".join(str(self.as_written[key]) for key in keys if key in self.as_written)
