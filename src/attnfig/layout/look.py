"""How a part looks, once its named styles, its own keys and its edits are laid over one another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from attnfig.errors import Report, choices_hint
from attnfig.spec.fields import Length
from attnfig.spec.nodes import mark_of
from attnfig.text.label import Label

if TYPE_CHECKING:
    from attnfig.spec.looks import FormName, Looks, PatternName, Style

_FILLS: tuple[tuple[str, PatternName | None], ...] = (
    ("#c4c4c4", "dots"),
    ("#5c5c5c", None),
    ("#d0d0d0", "hatch"),
    ("#1c1c1c", None),
    ("#ffffff", "dots"),
    ("#ffffff", "hatch"),
)
"""None of them is one of the plain, pale grays that the roles have."""
_DASHES: tuple[Literal["dashed", "dotted"] | None, ...] = (None, "dashed", "dotted")


class Look(NamedTuple):
    paint: str | None = None
    """From `fill` or `role`, whichever came later."""
    color: str | None = None
    outline: str | None = None
    dash: Literal["dashed", "dotted"] | None = None
    bold: bool = False
    faded: bool = False
    thickness: str | Length | None = None
    pattern: PatternName | None = None
    form: FormName | None = None
    width: Length | None = None
    height: Length | None = None
    badge: str | Label | None = None


class NamedStyle(NamedTuple):
    changes: dict[str, Any]
    """To the fields of a `Look`."""
    legend: Label | None


def changes_of(looks: Looks) -> dict[str, Any]:
    keys = looks.looks()
    keys.pop("style", None)
    if "dashed" in keys:
        keys["dash"] = "dashed" if keys.pop("dashed") else None
    if paint := keys.pop("fill", None) or keys.get("role"):
        keys["paint"] = paint
    keys.pop("role", None)
    return keys


def named_styles(
    given: Mapping[str, Style], outer: Mapping[str, NamedStyle], report: Report
) -> dict[str, NamedStyle]:
    """A style may build on those before it, and on those of the figures further out."""
    styles = dict(outer)
    for name, style in given.items():
        bases = (styles[base].changes for base in known(style.style or (), styles, report))
        styles[name] = NamedStyle(
            {key: value for keys in (*bases, changes_of(style)) for key, value in keys.items()}, style.legend
        )
    return styles


def known(names: Iterable[str], styles: Mapping[str, NamedStyle], report: Report) -> list[str]:
    for name in (name for name in names if name not in styles):
        hint = (
            choices_hint(name, styles, "styles")
            if styles
            else f"define it, as in styles: {{{name}: {{fill: gold}}}}"
        )
        report.error(f'there is no style "{name}"', mark_of(name), hint)
    return [name for name in names if name in styles]


def without_hues(styles: Mapping[str, NamedStyle], is_line: bool) -> dict[str, NamedStyle]:
    """For a theme of grays. Styles that would then look alike get different shades, patterns and dashes."""
    found, counts = {}, dict[str, int]()
    for name, (changes, legend) in styles.items():
        hues = {key for key in ("paint", "color", "outline") if changes.get(key, "none") != "none"}
        rest = {key: value for key, value in changes.items() if key not in hues}
        sort = repr((sorted(rest.items()), "paint" in hues, bool(hues)))
        number, counts[sort] = counts.get(sort, 0), counts.get(sort, 0) + 1
        gray: dict[str, Any] = dict.fromkeys(hues - {"paint"}, "ink")
        if "paint" in hues and not is_line:
            stands_out = not number and any(
                rest.get(key) for key in ("dash", "thickness", "pattern", "badge")
            )
            fill = (changes["paint"], None) if stands_out else _FILLS[number % 6]
            gray |= zip(("paint", "pattern"), fill, strict=True)
        if hues - {"paint"} or (hues and is_line):
            gray |= {"dash": _DASHES[number % 3], "thickness": "thick" if number % 6 >= 3 else None}
        found[name] = NamedStyle({key: value for key, value in gray.items() if value} | rest, legend)
    return found
