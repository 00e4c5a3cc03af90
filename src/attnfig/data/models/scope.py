"""Evaluates the expressions of a family on a config, and says which keys are at fault."""

from __future__ import annotations

import functools
from types import CodeType
from typing import Any

from attnfig.data.models.config import Config
from attnfig.errors import Problem

Family = dict[str, Any]
_FUNCTIONS = {"each", "given", "labels", "layer_is", "names", "of_layer", "outer", "sides", "size", "turned"}


@functools.cache
def _compiled(expression: str) -> CodeType:
    return compile(expression, "families.yaml", "eval")


class Scope:
    """The names that an expression may use. Expressions are only ever ours: a config gives values alone."""

    def __init__(self, family: Family, config: Config, whole: Config, task: str, words: set[str]) -> None:
        self.family, self.config, self.whole, self.words = family, config, whole, words
        self.variables: dict[str, Any] = {"i": 0, "task": task, "max": max}
        self.assumed: dict[str, Any] = {}
        """The sizes that the config lacks, with the defaults that stand in."""
        self._read: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        family = self.family
        if name in self.variables:
            return self.variables[name]
        if name in _FUNCTIONS:
            return getattr(self, name)
        if name in family["let"]:
            return self._evaluated(family["let"][name])
        if name in family["sizes"] or name in family["keys"]:
            return self._value(name, self.config)
        if name in self.words:
            return name
        raise KeyError(name)

    def _evaluated(self, expression: Any) -> Any:
        if not isinstance(expression, str):
            return expression
        return eval(_compiled(expression), {"__builtins__": {}}, self)  # type: ignore[arg-type]

    def field(self, name: str, default: Any) -> Any:
        """The value of a field, in the type of its default."""
        if name not in self.family:
            return default
        value = self._evaluated(self.family[name])
        if type(default) is int and value != int(value):
            raise self.contradiction("the heads do not divide the width evenly", self.family[name])
        return type(default)(value)

    def check(self) -> None:
        for expression in self.family.get("checks", ()):
            if not self._evaluated(expression):
                raise self.contradiction(f"it must hold that {expression}", expression)

    def contradiction(self, reason: str, *expressions: Any) -> Problem:
        """It names the keys that the expressions read."""
        self._read = {}
        for expression in expressions:
            self._evaluated(expression)
        read = {key: value for key, value in self._read.items() if value or key in self.config.values}
        found = " and ".join(f'"{key}" is {str(value).lower()}' for key, value in read.items())
        last = [key for key in read if key in self.config.values][-1:] or [""]
        return Problem(f"{reason}: {found}", self.config.mark(last[0]))

    def _value(self, key: str, config: Config) -> Any:
        is_size = key in self.family["sizes"]
        default = self.family["sizes" if is_size else "keys"][key]
        if (other := self.family["also_named"].get(key)) and config.values.get(other) is not None:
            key = other
        if is_size and key not in config.values:
            self.assumed[key] = default
        self._read[key] = config.get(key, default)
        return self._read[key]

    # The functions that expressions may call.

    def given(self, key: str) -> bool:
        return self.config.values.get(key) is not None

    def size(self, key: str) -> int:
        """A size that a switch calls for, and that has no default."""
        if not self.given(key):
            raise Problem(f'"{key}" is missing, and this model needs it', self.config.mark(key))
        self._read[key] = self.config.get(key, 1)
        return int(self._read[key])

    def sides(self, key: str) -> tuple[int, ...]:
        """A height and a width, which are given as one number or as two."""
        value = self.config.values.get(key)
        if not isinstance(value, list):
            return (self[key],) * 2
        if len(value) != 2 or not all(type(side) is int and 0 < side < 10**6 for side in value):
            raise self.config.fault(key, "a whole number, or two of them")
        return tuple(value)

    def outer(self, key: str, default: Any) -> Any:
        """A key at the top of the file."""
        return self.whole.get(key, default)

    def labels(self, default: int) -> int:
        return len(self.outer("id2label", {})) or int(self.outer("num_labels", default))

    def names(self, key: str, word: str) -> bool:
        """Whether the word is in a value that is a list, or text such as "c2p|p2c"."""
        return word in str(self.config.values.get(key)).lower()

    def each(self, key: str, otherwise: Any) -> Any:
        """This layer's entry in a list that has one for each layer."""
        entries, n_layers = self.config.get(key, []), self["num_hidden_layers"]
        if entries and len(entries) != n_layers:
            message = f'"{key}" has {len(entries)} entries, and "num_hidden_layers" is {n_layers}'
            raise Problem(message, self.config.mark(key), "give one entry for each layer")
        return entries[self["i"] % n_layers] if entries else otherwise

    def layer_is(self, sort: str, otherwise: Any) -> bool:
        """By `layer_types`, in which the one other sort is full attention."""
        entry = self.each("layer_types", sort if otherwise else "full_attention")
        if entry not in (sort, "full_attention"):
            message = (
                f'in this family, "layer_types" holds {sort} and full_attention, not "{str(entry)[:40]}"'
            )
            raise Problem(message, self.config.mark("layer_types"))
        if entry == "sliding_attention" and self.given("layer_types") and self._lacks_window():
            raise Problem(
                '"layer_types" has windowed layers, and "sliding_window" has no size',
                self.config.mark("sliding_window"),
            )
        return bool(entry == sort)

    def _lacks_window(self) -> bool:
        """In a family that assumes its sizes, such layers are drawn as full ones."""
        return (
            not self.family.get("assumes_sizes")
            and "sliding_window" in self.family["keys"]
            and not self["sliding_window"]
        )

    def of_layer(self, key: str) -> Any:
        """A key that `per_layer_config` may set anew for this layer."""
        for number, values in self.config.get("per_layer_config", {}).items():
            if (
                number.lstrip("0") == str(self["i"]).lstrip("0")
                and isinstance(values, dict)
                and key in values
            ):
                return self._value(key, Config(self.config.source, values, "per_layer_config"))
        return self[key]

    def turned(self, default: float, d_head: int) -> int:
        """How much of a head RoPE turns, or 0 for all of it. The share may stand in three places."""
        key, place = "partial_rotary_factor", self.config
        for name in ("rope_parameters", "full_attention"):
            if (inner := place.part(name)).values.keys() & {key, "full_attention"}:
                place = inner
        share = place.get(key, float(default)) or default
        if share > 1:
            raise place.fault(key, "at most 1")
        return int(share * d_head) % d_head if d_head else 0
