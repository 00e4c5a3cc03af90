"""Leaves out the queries and keys that `crop` and `drop` name, and words the small print on them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from attnfig.compute.scale import Matrix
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
        message = "no token is known to be special, so none is dropped as such"
        report.note(message, mark_of(min(special)), hint)
    for text in texts - special:
        if not any(entry.is_called(text) for entry in queries.entries + keys.entries):
            hint = choices_hint(text, dict.fromkeys(keys.labels), "tokens")
            raise Problem(f'"{text}" is not among the tokens', mark_of(text), hint)
    singles = [keys.entries[keys.entry_of(c)] for c in choices if c.token is None or c.occurrence]
    return lambda entry: (
        bool(special and entry.is_special) or entry in singles or any(map(entry.is_called, texts - special))
    )


def left_out(queries: Axis, keys: Axis, is_cropped: bool, n_rows: int, amount: str) -> list[str]:
    """`amount` is what the keys that are gone had of the `n_rows` queries that are drawn."""
    gone = [keys.entries[n] for n in keys.gone]
    shown = f"Shown: {len(queries.kept)} of {len(queries.entries)} queries."
    remarks = [shown] if queries.gone and (is_cropped or not gone) and n_rows > 1 else []
    if not gone:
        return remarks
    names = list(dict.fromkeys(entry.label if entry.is_special else f"“{entry.label}”" for entry in gone))
    is_short = len(names) <= 2 and not is_cropped
    what = " and ".join(names) if is_short else f"{len(gone)} of {len(keys.entries)} keys"
    return [*remarks, f"Left out: {what} ({amount})."]


def amount_in(blocks: list[Matrix], names: list[str], is_signed: bool, is_maximum: bool) -> str:
    """What the cells that are left out hold. There is a block of them, and a name, for each map.

    Only weights are summed: signed values would cancel, and a sum of maxima is no weight.
    """
    if is_signed:
        values = np.concatenate([block[~np.isnan(block)] for block in blocks])
        if not values.size:
            return "all masked"
        least, most = (f"{value:.3g}".replace("-", "−") for value in (values.min(), values.max()))
        return f"value {least}" if least == most else f"values {least} to {most}"
    if is_maximum:
        return f"weights up to {max(np.nan_to_num(block).max(initial=0) for block in blocks):.2f}"
    shares = [float(np.nansum(block, axis=1).mean()) for block in blocks]
    amounts = [f"{share:.2f}" if share >= 0.005 else "under 0.01" for share in shares]
    if len(blocks) > 1:
        amounts = [f"{amount} in {name}" for amount, name in zip(amounts, names, strict=True)]
    amount = ", ".join(amounts) if len(blocks) <= 3 else f"{min(shares):.2f} to {max(shares):.2f}"
    return f"{'mean ' * (len(blocks[0]) > 1)}weight {amount}"
