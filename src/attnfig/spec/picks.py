"""The ways in which a spec picks layers and heads."""

from __future__ import annotations

import re
from functools import partial
from typing import Annotated, Any, NamedTuple

from attnfig.errors import Problem
from attnfig.spec.fields import count_in, listed, located, to_text
from attnfig.spec.forms import bounded, choices, described, list_of, matching, parser, with_keys

_POOLINGS = ("mean", "max")
_ID = r"[Ll](-?[0-9]{1,9})/[Hh](-?[0-9]{1,9})"


class Picked(NamedTuple):
    number: int
    """A negative one counts from the end."""
    layer: int | None = None
    """Of a head that is named with its layer, as in L2/H3."""


class Pick(NamedTuple):
    members: list[Picked] | None = None
    """None stands for all that there are."""
    pooling: str | None = None


def _member(value: Any, axis: str) -> Picked:
    text = to_text(value)
    if axis == "head" and (id := re.fullmatch(_ID, text)):
        return Picked(int(id[2]), int(id[1]))
    if not text.lstrip("-")[:1].isdigit():
        hint = "several are a list, as in [0, 5, 11]"
        hint += (
            ", and a head of any layer is L2/H3"
            if axis == "head"
            else ", and rollout goes through all layers"
        )
        raise Problem(f'expected a number, mean or max, not "{value}"', hint=hint)
    return Picked(count_in(-(10**9), 10**9, value))


def _pick(axis: str, value: Any) -> Pick:
    pooling = None
    if isinstance(value, dict):
        if len(value) != 1 or (pooling := str(next(iter(value)))) not in _POOLINGS:
            raise Problem("expected {mean: [...]} or {max: [...]}")
        value = value[pooling]
    elif not isinstance(value, list) and (name := to_text(value).lower()) in (
        *_POOLINGS,
        *["rollout"] * (axis == "layer"),
    ):
        return Pick(None, name)
    if not (members := [located(partial(_member, axis=axis), one) for one in listed(value)]):
        raise Problem("the list is empty")
    if len({member.layer is None for member in members}) > 1:
        raise Problem("some of these heads name their layer, and some do not", hint="write each as L2/H3")
    return Pick(members, pooling)


def _forms(*members: Any) -> tuple[Any, ...]:
    several = list_of(*members, least=1)
    pooled = (with_keys({name: described(f"The {name} of these.", several)}, name) for name in _POOLINGS)
    return *members, several, *pooled


_NUMBER = bounded(-(10**9), 10**9, whole=True)
_HEAD_ID = {"title": "an id such as L2/H3", **matching(_ID)}
LayerPick = Annotated[Pick, parser(partial(_pick, "layer"), choices(*_POOLINGS, "rollout"), *_forms(_NUMBER))]
HeadPick = Annotated[Pick, parser(partial(_pick, "head"), choices(*_POOLINGS), *_forms(_NUMBER, _HEAD_ID))]
