"""The tokens of a map, from its spec or its file, and the positions that are not padding."""

from __future__ import annotations

from attnfig.compute.scale import Matrix
from attnfig.data.tokens import is_padding, is_special
from attnfig.diagrams.weights.heads import Selection
from attnfig.errors import Mark, Problem
from attnfig.models.weights import Weights


def tokens_of(spec: Weights, selection: Selection) -> tuple[list[str] | None, list[str] | None]:
    attention = selection.attention
    found = list(attention.tokens(selection.batch))
    for side, (key, own, lines) in enumerate(
        (("queries", spec.queries, "row"), ("keys", spec.key_tokens, "column"))
    ):
        key, given = (key, own) if own is not None else ("tokens", spec.tokens)
        n = attention.shape[side]
        if given is None or (key == "tokens" and side == 0 and not attention.has_query_axis):
            continue
        mark = spec.place(key)
        tokens = (
            attention.named_tokens(given, selection.batch, mark)
            if isinstance(given, str)
            else _of_input(given, selection, mark)
        )
        if len(tokens) != n:
            if key == "tokens" and side == 0 and n == 1:
                continue
            apart = key == "tokens" and attention.shape[0] != attention.shape[1]
            hint = "give queries and keys apart" if apart else "give one for each, special tokens included"
            raise Problem(f"there are {len(tokens)} tokens for {n} {lines}{'s' * (n > 1)}", mark, hint)
        found[side] = tokens
    return found[0], found[1]


def _of_input(lists: list[list[str]], selection: Selection, mark: Mark | None) -> list[str]:
    """One list serves whichever input is drawn."""
    n_inputs = selection.attention.n_batches
    if len(lists) not in (1, n_inputs):
        raise Problem(f"there are {len(lists)} lists of tokens for {n_inputs} inputs", mark)
    return lists[selection.batch if len(lists) > 1 else 0]


def without_padding(queries: list[str] | None, keys: list[str] | None, values: Matrix) -> tuple[range, range]:
    """A first token that looks like padding stays if it is attended to, as T5's start token is."""
    n_queries, n_keys = values.shape
    rows = _trimmed([n > 0 and is_padding(token) for n, token in enumerate(queries or [""] * n_queries)])
    if keys is None:
        return rows, range(n_keys)
    words = [n for n in range(n_queries) if not (queries and is_special(queries[n]))]

    def is_pad(n: int, token: str) -> bool:
        # GPT-2 pads with its end token, which then comes in a run that no word attends to.
        in_a_run = is_special(token) and keys[max(0, n - 1) : max(2, n + 1)] == [token, token]
        return (n > 0 and is_padding(token)) or (
            (in_a_run or is_padding(token)) and not values[words, n].any()
        )

    columns = _trimmed([is_pad(n, token) for n, token in enumerate(keys)])
    return columns if queries == keys else rows, columns


def _trimmed(pads: list[bool]) -> range:
    real = [position for position, pad in enumerate(pads) if not pad]
    return range(real[0], real[-1] + 1) if real else range(len(pads))
