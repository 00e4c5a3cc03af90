"""From a config to an architecture, by the description of its family in `families.yaml`."""

from __future__ import annotations

import functools
import json
import re
from pathlib import Path
from typing import Any, get_args, get_type_hints

import yaml

from attnfig.data.models.architecture import MAX_LAYERS, Architecture, Attention, FeedForward, Layer, Tower
from attnfig.data.models.config import Config
from attnfig.data.models.scope import Family, Scope
from attnfig.errors import Mark, Problem, Report, closest

_TABLES = ("sizes", "keys", "also_named", "let", "heads")
"""These grow from one family to the next. Any other key is replaced."""


@functools.cache
def _described() -> dict[str, Family]:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


@functools.cache
def _words() -> set[str]:
    hints = (hint for record in (Tower, Attention, FeedForward) for hint in get_type_hints(record).values())
    return {word for hint in hints for word in get_args(hint) if isinstance(word, str)}


def model_types() -> list[str]:
    return sorted(name for name in _described() if not name.startswith("_"))


def _merged(*families: Family) -> Family:
    """Each family is laid over its bases, and over those before it."""
    result: Family = {table: {} for table in _TABLES}
    for family in families:
        bases = [_merged(_described()[name]) for name in family.get("like", ())]
        for one in (*bases, {key: value for key, value in family.items() if key != "like"}):
            result |= one | {table: result[table] | one.get(table, {}) for table in _TABLES}
            for key in one.get("keys", {}).keys() - one.get("sizes", {}).keys():
                result["sizes"].pop(key, None)
    return result


def _model_type(config: Config, named_at: Mark | None) -> str:
    name = config.values.get("model_type")
    if not isinstance(name, str):
        hint = "name the config.json of a Hugging Face model"
        raise Problem(f'{config.source.name} has no "model_type"', named_at, hint)
    if name not in model_types():
        guess = closest(name, model_types())
        hint = f"the known types are {', '.join(model_types())}"
        hint += f". The nearest is {guess}, which may be built otherwise" if guess else ""
        hint += ". Draw any other with the kind's own keys, or as a flow"
        raise Problem(f'unknown model_type "{name[:60]}" in {config.source.name}', named_at, hint)
    return name


class _Reader:
    """Reads one tower."""

    def __init__(self, family: Family, own: Family, whole: Config, named_at: Mark | None) -> None:
        # A config that has no such part, as in an early Qwen2.5-VL, has the tower's keys at its top.
        has_part = "within" in own and whole.values.get(own["within"]) is not None
        config = whole.part(own["within"]) if has_part else whole
        if config.within and config.values.get("model_type") not in (None, whole.values["model_type"]):
            own = own | {"like": [_model_type(config, named_at)]}
        self.family = family = _merged(family, own)
        self.class_name = str(next(iter(whole.get("architectures", [])), ""))
        tasks = [task for task in family["heads"] if self.class_name.endswith(task)]
        self.knows_head = bool(tasks) or not self.class_name
        self.task = max(tasks, key=len, default=family["default_head"])
        self.scope = Scope(family, config, whole, self.task, _words())

    def tower(self, n_layers: int, is_last: bool) -> Tower:
        """`n_layers` is 0 for as many as the config has."""
        scope = self.scope
        scope.check()
        tower = Tower((), **self._fields(Tower))
        if tower.n_layers > MAX_LAYERS:
            raise scope.contradiction(f"the limit is {MAX_LAYERS:,} layers", self.family["n_layers"])
        n_layers = n_layers or tower.n_layers
        steps = self.family["heads"][self.task] if is_last or tower.name == "image" else []
        return tower._replace(
            n_layers=n_layers,
            layers=tuple(map(self._layer, range(n_layers))),
            head=tuple(step for step in steps if isinstance(step, str)),
            aside=next((tuple(step) for step in steps if isinstance(step, list)), ()),
        )

    def _fields(self, record: type[Tower | Layer | Attention | FeedForward]) -> dict[str, Any]:
        return {name: self.scope.field(name, default) for name, default in record._field_defaults.items()}

    def _layer(self, number: int) -> Layer:
        scope, family = self.scope, self.family
        scope.variables["i"] = number
        attention, ffn = Attention(**self._fields(Attention)), FeedForward(**self._fields(FeedForward))
        if not attention.d_head:
            raise scope.contradiction("a head has no size", family["d_head"])
        if attention.n_kv_heads and attention.n_heads % attention.n_kv_heads:
            reason = "the heads do not divide evenly into groups"
            raise scope.contradiction(reason, family["n_heads"], family["n_kv_heads"])
        if "n_experts" in family and not ffn.n_experts and family["n_experts"].isidentifier():
            raise scope.contradiction("there are no experts", family["n_experts"])
        if 0 < ffn.n_experts < ffn.per_token:
            reason = "a token takes more experts than there are"
            raise scope.contradiction(reason, family["n_experts"], family["per_token"])
        if not ffn.n_experts:
            ffn = FeedForward(ffn.d_ff, ffn.activation, ffn.gated, ffn.ffn_bias)
        # In every family this key lifts the mask, but not that of chunks.
        if scope.given("is_causal") and attention.mechanism != "deltanet" and not attention.chunk:
            attention = attention._replace(causal=attention.causal and scope.config.get("is_causal", True))
        return Layer(attention, ffn, **self._fields(Layer))

    def check_sizes(self, report: Report, needs_sizes: bool) -> None:
        config, assumed = self.scope.config, self.scope.assumed
        if not assumed:
            return
        if config.within or (self.family.get("assumes_sizes") and not needs_sizes):
            found = ", ".join(f'"{key}" is {json.dumps(value)}' for key, value in assumed.items())
            report.note(f"by the defaults of transformers, {found}", config.mark(""), "the file does not say")
            return
        keys = ", ".join(f'"{key}"' for key in assumed)
        raise Problem(f"the config lacks {keys}", config.mark(""), "use the model's whole config.json")


def read_architecture(
    config: Config, named_at: Mark | None, report: Report, needs_sizes: bool = False, n_layers: int = 0
) -> Architecture:
    """With `needs_sizes`, no default stands in for a size at the top of the file."""
    name = _model_type(config, named_at)
    family = _merged(_described()[name])
    readers = [_Reader(family, own, config, named_at) for own in family.get("towers", [{}])]
    readers = [reader for reader in readers if reader.scope.field("present", True)]
    towers = []
    for reader in readers:
        try:
            towers.append(reader.tower(n_layers, reader is readers[-1]))
        except Problem:
            # A size that is missing is the likelier cause of a contradiction.
            reader.check_sizes(Report(), needs_sizes)
            raise
        reader.check_sizes(report, needs_sizes)
    last, remarks = readers[-1], []
    if left_out := last.scope.field("left_out", ""):
        only = "The language model only, without" if last.family.get("within") else "Without"
        remarks.append(f"{only} {left_out}.")
    if not last.knows_head:
        remarks.append("The model's own output head is not known.")
        message = f'the head of "{last.class_name[:60]}" is not known, so that of {last.task} is drawn'
        report.note(message, config.mark("architectures"))
    name = (
        last.class_name if last.class_name.replace("_", "").isalnum() and len(last.class_name) < 60 else name
    )
    return Architecture(
        tuple(towers),
        re.sub("(For[A-Z].*|(LMHead)?Model)$", "", name),
        tuple(remarks),
        last.scope.field("is_countable", True),
    )
