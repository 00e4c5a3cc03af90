"""The values in a config.json, with their types checked as they are read."""

from __future__ import annotations

import json
from typing import Any

from attnfig.errors import Mark, Problem, Source

_FROM_ZERO = {
    *("type_vocab_size", "max_window_layers", "sliding_window", "hidden_size_per_layer_input"),
    *(
        "num_experts",
        "num_local_experts",
        "n_shared_experts",
        "shared_expert_intermediate_size",
        "first_k_dense_replace",
    ),
    "num_nextn_predict_layers",
}
_NULLABLE = {"num_key_value_heads", "head_dim", "q_lora_rank", "attention_chunk_size"}
_NULLABLE |= _FROM_ZERO - {"num_experts", "num_local_experts"}
_EXPECTED = {bool: "true or false", str: "a name", float: "a number", list: "a list", dict: "a mapping"}


class Config:
    """A whole file, or the part of it that is under the key `within`."""

    def __init__(self, source: Source, values: dict[str, Any], within: str = "") -> None:
        self.source, self.values, self.within = source, values, within

    def part(self, key: str) -> Config:
        """Old CLIP configs also have `text_config_dict`, which wins over `text_config`."""
        return Config(self.source, self.get(f"{key}_dict", {}) or self.get(key, {}), key)

    def mark(self, key: str) -> Mark:
        """Where the key is, or else where this part starts."""
        mark = Mark(self.source, 1, 1)
        for name in filter(None, (self.within, key)):
            for number, line in enumerate(self.source.lines[mark.line - 1 :], mark.line):
                if column := line.find(f'"{name}"', mark.column - 1 if number == mark.line else 0) + 1:
                    mark = Mark(self.source, number, column)
                    break
        return mark

    def fault(self, key: str, expected: str) -> Problem:
        found = json.dumps(self.values.get(key))[:40]
        return Problem(f'"{key}" must be {expected}, not {found}', self.mark(key))

    def get(self, key: str, default: Any) -> Any:
        """The value has the type of the default, where None stands for a whole number. A null is empty."""
        if key not in self.values:
            return 0 if default is None else default
        value, sort = self.values[key], int if default is None else type(default)
        if value is None and (sort is not int or not default or default < 0 or key in _NULLABLE):
            return sort()
        if sort is int:
            least = min(default, 0) if default is not None and (default < 1 or key in _FROM_ZERO) else 1
            if type(value) is not int or not least <= value < 10**12:
                raise self.fault(key, f"a whole number from {least}")
        elif not _has_type(value, sort):
            raise self.fault(key, _EXPECTED[sort])
        return value


def _has_type(value: Any, sort: type) -> bool:
    if sort is float:
        return type(value) in (int, float) and 0 <= value < 10**12
    if sort is str:  # It may end up in a label.
        return isinstance(value, str) and all(char.isalnum() or char in "_-|. " for char in value)
    return type(value) is sort


def read_config(source: Source, named_at: Mark | None) -> Config:
    text = "\n".join(source.lines)
    try:
        values = json.loads(text)
    except json.JSONDecodeError as error:
        raise _not_json(source, text, error) from None
    except (RecursionError, ValueError):
        values = None
    if not isinstance(values, dict):
        raise Problem(f'{source.name} has no "model_type"', named_at, "name a Hugging Face config.json")
    return Config(source, values)


def _not_json(source: Source, text: str, error: json.JSONDecodeError) -> Problem:
    mark = Mark(source, error.lineno, error.colno)
    if text.count("{") <= text.count("}"):
        return Problem(f"this is not valid JSON: {error.msg}", mark)
    last_key = text.rpartition('":')[0].rpartition('"')[2]
    place = f' at "{last_key}"' if last_key else ""
    return Problem(f"this is not valid JSON: the file is cut off{place}", mark, "download or save it again")
