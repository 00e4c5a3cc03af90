"""The small print on the queries and keys that are not drawn."""

from __future__ import annotations

import numpy as np

from attnfig.compute.scale import Matrix
from attnfig.diagrams.weights.axis import Axis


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
    return [*remarks, f"Left out: {what}, {amount}."]


def amount_in(blocks: list[Matrix], names: list[str], is_signed: bool, is_maximum: bool) -> str:
    """What the cells that are left out hold. There is a block of them, and a name, for each map.

    Only weights are summed: signed values would cancel, and a sum of maxima is no weight.
    """
    if is_signed:
        values = np.concatenate([block[~np.isnan(block)] for block in blocks])
        if not values.size:
            return "with masked values only"
        least, most = (f"{value:.3g}".replace("-", "−") for value in (values.min(), values.max()))
        return f"with a value of {least}" if least == most else f"with values from {least} to {most}"
    if is_maximum:
        return f"with weights of up to {max(np.nan_to_num(block).max(initial=0) for block in blocks):.2f}"
    shares = [float(np.nansum(block, axis=1).mean()) for block in blocks]
    amounts = [f"{share:.2f}" if share >= 0.005 else "under 0.01" for share in shares]
    if len(blocks) > 1:
        amounts = [f"{amount} in {name}" for amount, name in zip(amounts, names, strict=True)]
    amount = " and ".join(amounts) if len(blocks) <= 3 else f"{min(shares):.2f} to {max(shares):.2f}"
    return f"with a {'mean ' * (len(blocks[0]) > 1)}weight of {amount}"
