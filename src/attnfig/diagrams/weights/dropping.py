"""The queries and keys that `crop` and `drop` leave."""

from __future__ import annotations

from collections.abc import Callable

from attnfig.diagrams.weights.axis import Axis, Entry
from attnfig.errors import Problem, Report, choices_hint
from attnfig.spec.nodes import mark_of
from attnfig.spec.tokens import TokenChoice
from attnfig.spec.weights import Weights


def remaining(
    spec: Weights, queries: Axis, keys: Axis, followed: int | None, report: Report
) -> tuple[Axis, Axis]:
    is_dropped = _dropped(spec.drop, queries, keys, report)
    axes = []
    for axis, ends in ((queries, spec.crop and spec.crop.query), (keys, spec.crop and spec.crop.key)):
        first, last = map(axis.entry_of, ends) if ends else (0, len(axis.entries) - 1)
        kept = [
            number
            for number, entry in enumerate(axis.entries)
            if (first <= number <= last and not is_dropped(entry)) or (axis is queries and number == followed)
        ]
        if not kept:
            order = "a crop goes from the earlier token to the later one" if first > last else None
            raise Problem(f"no {axis.plural} are left", spec.location_of("crop" if ends else "drop"), order)
        axes.append(axis._replace(kept=kept))
    return axes[0], axes[1]


def _dropped(
    choices: list[TokenChoice], queries: Axis, keys: Axis, report: Report
) -> Callable[[Entry], bool]:
    """Bare text drops every token of that text. A single one is picked among the keys."""
    texts = {choice.token for choice in choices if choice.token and not choice.occurrence}
    special = {text for text in texts if text.lower() == "special"}
    if special and not any(entry.is_special for entry in queries.entries + keys.entries):
        hint = "list the tokens to drop, by their text or as {index: 0}"
        report.note(
            "no token is known to be special, so none is dropped as such", mark_of(min(special)), hint
        )
    for text in texts - special:
        if not any(entry.is_called(text) for entry in queries.entries + keys.entries):
            hint = choices_hint(text, dict.fromkeys(keys.labels), "tokens")
            raise Problem(f'"{text}" is not among the tokens', mark_of(text), hint)
    singles = [keys.entries[keys.entry_of(c)] for c in choices if c.token is None or c.occurrence]
    return lambda entry: (
        bool(special and entry.is_special) or entry in singles or any(map(entry.is_called, texts - special))
    )
