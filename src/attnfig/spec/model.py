"""The base of every model: it remembers where each of its values was typed."""

from __future__ import annotations

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from attnfig.errors import Mark
from attnfig.spec.forms import Form
from attnfig.spec.nodes import mark_of


class Model(BaseModel):
    # Schemas are built on first use, so a spec pays only for its own kind.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    shorthand: ClassVar[Form | None] = None
    """For the JSON Schema: what `expand_shorthand` takes in place of the mapping."""

    as_written: Any = Field(None, alias="<as written>", exclude=True, repr=False)
    """The mapping that it was made from, which knows where each value stands."""

    @property
    def mark(self) -> Mark | None:
        return mark_of(self.as_written)

    def location_of(self, key: str) -> Mark | None:
        return mark_of(self.as_written.get(key)) or self.mark if isinstance(self.as_written, dict) else None

    @model_validator(mode="before")
    @classmethod
    def _placed(cls, data: Any) -> Any:
        """A key with no value is as good as absent."""
        data = cls.expand_shorthand(data)
        if not isinstance(data, dict):
            return data
        known = cls.keys()
        kept = {key: value for key, value in data.items() if value is not None or key not in known}
        return {**kept, "<as written>": data}

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        """Turns a model's shorthand, if it has one, into its mapping."""
        return data

    @classmethod
    def keys(cls) -> list[str]:
        names = (field.alias or name for name, field in cls.model_fields.items())
        return [name for name in names if not name.startswith("<")]
