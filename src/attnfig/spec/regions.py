"""The key `regions`: a look for the cells that meet an expression."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, model_validator

from attnfig.errors import Problem
from attnfig.spec.forms import parser
from attnfig.spec.looks import Looks
from attnfig.spec.mask_expression import Expression, to_expression


class Region(Looks):
    lacks = ("width", "height")
    where: Annotated[Expression, parser(to_expression, {"title": "an expression", "type": "string"})] = Field(
        description="An expression in q and k, as in a mask. On cells, q is the row and k the column."
    )

    @model_validator(mode="after")
    def _has_a_look(self) -> Region:
        self.refuse("a region", *self.lacks)
        if not self.looks():
            raise Problem("this region has no look", hint="add a fill or a style")
        return self
