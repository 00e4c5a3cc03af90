"""The key `theme`."""

from __future__ import annotations

from typing import Annotated, Any, Literal, get_args

from pydantic import Field, PlainValidator, model_validator

from attnfig.errors import Problem
from attnfig.spec.fields import OneOf, Paint, one_of
from attnfig.spec.forms import Schema, choices, described, with_keys, written_as
from attnfig.spec.model import Model
from attnfig.spec.nodes import mark_of
from attnfig.themes import ThemeName, color_names


def _theme_colors() -> Schema:
    return with_keys({name: described(f"The theme's color {name}.", "color") for name in color_names()})


_ColorName = Annotated[str, PlainValidator(lambda name: one_of(color_names(), name))]


_BaseName = Literal[ThemeName, "auto"]


class ThemeChoice(Model):
    shorthand = choices(*get_args(_BaseName))
    base: OneOf[_BaseName] = Field(
        "paper", description="The theme to start from; under beamer, slides. auto is dark on a dark web page."
    )
    colors: Annotated[dict[_ColorName, Paint], written_as(_theme_colors)] = Field(
        {}, description="Colors to replace, by role or by name. A background of none is transparent."
    )

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        return {"base": one_of(get_args(_BaseName), data)} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _suits_both_schemes(self) -> ThemeChoice:
        fixed = [key for key in ("background", "ink") if self.colors.get(key, "none") != "none"]
        if self.base == "auto" and fixed:
            mark = mark_of(self.as_written["colors"].get(fixed[0]))
            hint = "leave it out, or start from paper or dark"
            raise Problem(f'under the theme auto, "{fixed[0]}" follows the page', mark, hint)
        return self
