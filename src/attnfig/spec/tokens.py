"""Tokens, and the ways in which a spec picks one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, model_validator

from attnfig.errors import Problem, choices_hint
from attnfig.spec.common import Model
from attnfig.spec.fields import TextField, integer, to_file, to_text
from attnfig.spec.forms import also, parser
from attnfig.spec.nodes import Scalar, in_place_of, in_quotes
from attnfig.text.label import literal


def to_token(value: Any) -> Scalar:
    text = to_text(value)
    literal(text, text.mark)
    return text


def read_if_file(value: Any) -> Any:
    """A list of tokens stays as it is. A path becomes the tokens in that file."""
    if not isinstance(value, str):
        return value
    from attnfig.data.stored_tokens import read_token_file

    path, mark = to_file(value)
    if " " in value and not path.exists():
        raise Problem(f'there is no file "{value}"', hint="write tokens as a list: [the, cat, sat]")
    return [Scalar.at(token, mark, quoted=True) for token in read_token_file(path, mark)]


Token = Annotated[str, parser(to_token, "text")]
OR_FILE = also(lambda _: "path", read_if_file)


class TokenChoice(Model):
    shorthand = "text"
    token: TextField | None = Field(None, description="The token's text.")
    occurrence: Annotated[int, integer(1, 10**6)] | None = Field(
        None, description="Which one, if the text occurs more than once, counted from 1."
    )
    index: Annotated[int, integer(-(10**6), 10**6)] | None = Field(
        None, description="Its position, from 0 or from the end with -1, in place of its text."
    )

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else in_place_of(data, {"token": to_text(data)})

    @model_validator(mode="after")
    def _picks_one_way(self) -> TokenChoice:
        if (self.token is None) == (self.index is None) or (self.occurrence and self.token is None):
            raise Problem("pick by token or by index", hint="write {token: the, occurrence: 2} or {index: 3}")
        return self

    def position_in(self, names: Sequence[str], plural: str) -> int:
        if self.token is None:
            if self.index is None or not -len(names) <= self.index < len(names):
                raise Problem(
                    f"there is no index {self.index}", self.mark, f"count from 0 to {len(names) - 1}"
                )
            return self.index % len(names)
        found = [position for position, name in enumerate(names) if name == self.token]
        if not found:
            hint = choices_hint(self.token, dict.fromkeys(names), plural)
            hint += (
                f"; for a position, counted from 0, write {{index: {self.token}}}" * self.token.isdecimal()
            )
            raise Problem(f'"{self.token}" is not among the {plural}', self.mark, hint)
        if (self.occurrence is None and len(found) > 1) or (self.occurrence or 1) > len(found):
            hint = f"write {{token: {in_quotes(self.token)}, occurrence: {len(found)}}}, counting from 1"
            times = "once" if len(found) == 1 else f"{len(found)} times"
            raise Problem(f'"{self.token}" occurs {times}', self.mark, hint)
        return found[(self.occurrence or 1) - 1]
