"""Writes a preset out as the flow that it stands for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

import yaml

from attnfig.diagrams import KINDS, load_kind
from attnfig.diagrams.figure import Resolved
from attnfig.errors import Problem
from attnfig.spec.nodes import has_key, mark_of

if TYPE_CHECKING:
    from attnfig.text.macros import Macros

_GROUPS = {"stack", "row", "residual", "grid", "ring", "panels"}


def expanded(figure: Resolved) -> str:
    if figure.kind.expand is None:
        hint = f"expand works on {', '.join(name for name in KINDS if load_kind(name).expand)}"
        message = f"{figure.spec.kind} is not a preset, so it has no flow"
        raise Problem(message, figure.spec.location_of("kind"), hint)
    return yaml.dump(_in_full(figure), Dumper=_Dumper, allow_unicode=True, width=1000)


def _in_full(figure: Resolved) -> dict[str, Any]:
    kind, spec, figures = figure.kind, figure.spec, figure.figures
    written = spec.as_written.items()
    keys = {key: value for key, value in written if value is not None and not key.startswith("<")}
    keys.pop("macros", None)
    if not has_key(spec.as_written, "extends"):  # What an inner figure extends may still use them.
        keys.pop("components", None)
    if spec.macros:
        keys = _without_macros(keys, spec.macros)
    if kind.expand:
        keys = kind.expand(spec, keys, {id: _in_full(inner) for id, inner in figures.items()})
    return {key: value for key, value in keys.items() if value != {}}


def _without_macros(value: Any, macros: Macros) -> Any:
    """The flow then needs no file of definitions, wherever it is saved."""
    if isinstance(value, dict):
        return {key: _without_macros(entry, macros) for key, entry in value.items()}
    if isinstance(value, list):
        return [_without_macros(entry, macros) for entry in value]
    return macros.apply_again(value, mark_of(value)) if isinstance(value, str) else value


class _Dumper(yaml.SafeDumper):
    """Writes a leaf on one line, and quotes only what needs it: to the loader every scalar is text."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, dict):
            pairs = [(self.represent_data(key), self.represent_data(value)) for key, value in data.items()]
            return yaml.MappingNode(self.DEFAULT_MAPPING_TAG, pairs, flow_style=_is_leaf(data))
        if isinstance(data, list):
            rows = (entry if isinstance(entry, list) else [entry] for entry in data)
            flat = not any(isinstance(entry, dict) for row in rows for entry in row)
            entries = [*map(self.represent_data, data)]
            return yaml.SequenceNode(self.DEFAULT_SEQUENCE_TAG, entries, flow_style=flat)
        data = "~" if data is None else data
        text = str(data).lower() if isinstance(data, bool) else str(data)
        quoted = getattr(data, "quoted", False) or not text or "$" in text
        style = '"' if "\n" in text else "'" if quoted else None
        return yaml.ScalarNode(self.DEFAULT_SCALAR_TAG, text, style=style)


def _is_leaf(mapping: dict[str, Any]) -> bool:
    is_edit = all(isinstance(value, dict) for value in mapping.values())
    return not (is_edit or mapping.keys() & {*_GROUPS, "kind", "side_input"})
