"""The tokens of a map, from its spec or its file, and the positions that are not padding."""

from __future__ import annotations

from attnfig.data.tokens import is_padding, is_placeholder, is_special
from attnfig.diagrams.weights.heads import Selection
from attnfig.errors import Mark, Problem, Report
from attnfig.spec.weights import Weights
from attnfig.spec.weights_source import TokenPart

Tokens = dict[int, str]
"""By position in the file. Those that are known form one run, which may be empty."""
Spans = tuple[range, range]
"""The positions of the queries and of the keys that are not padding."""


def tokens_of(spec: Weights, selection: Selection, offset: int | None) -> tuple[Tokens, Tokens]:
    """Of the queries and of the keys. With an `offset`, the keys' tokens can serve the queries too."""
    attention = selection.attention
    n_queries, n_keys = attention.shape
    found = [dict(enumerate(side or ())) for side in attention.tokens(selection.batch)]
    crops = _cropped_positions(spec, attention.shape)
    sides = ("queries", spec.queries, "row"), ("keys", spec.key_tokens, "column")
    for side, (key, own, lines) in enumerate(sides):
        key, given = (key, own) if own is not None else ("tokens", spec.tokens)
        n, kept = attention.shape[side], crops[side]
        if given is None or (key == "tokens" and side == 0 and not attention.has_query_axis):
            continue
        mark = spec.location_of(key)
        tokens = attention.tokens_for(side, _of_input(given, selection, mark))
        serves_both = spec.queries is None and spec.key_tokens is None and n_queries > 1
        if len(tokens) == n:
            found[side] = dict(enumerate(tokens))
        elif key == "tokens" and side == 0 and (n == 1 or (offset is not None and len(tokens) == n_keys)):
            continue
        elif kept and len(tokens) == len(kept) and not (serves_both and crops[0] != crops[1]):
            found[side] = dict(zip(kept, tokens, strict=True))
        else:
            hint = "give one for each, special tokens included"
            hint += f", or {len(kept)} for what the crop keeps" if kept else ""
            if key == "tokens" and (n_queries != n_keys or crops[0] != crops[1]):
                hint = "give queries and keys apart"
                hint += ", or query_offset if the queries are some of the keys" * (n < len(tokens) == n_keys)
            if attention.generation and not attention.generation.is_cross:
                hint = "give the tokens of the whole sequence: the prompt, and all that was generated"
            elif len(tokens) > n:
                hint += f"; {key}: {{array: NAME, from: 0, to: {n - 1}}} takes a part, also of a file"
            raise Problem(f"there are {len(tokens)} tokens for {n} {lines}{'s' * (n > 1)}", mark, hint)
    queries, keys = found
    if offset is not None and not queries:
        queries = {n: keys[n + offset] for n in range(n_queries) if n + offset in keys}
    return queries, keys


def _cropped_positions(spec: Weights, shape: tuple[int, int]) -> list[range]:
    """What `crop` keeps of the queries and of the keys. It is empty unless both ends are indices."""
    kept = []
    for ends, n in zip((spec.crop.query, spec.crop.key) if spec.crop else (None, None), shape, strict=True):
        first, last = (end.index for end in ends) if ends else (None, None)
        if first is None or last is None:
            kept.append(range(0))
        else:
            kept.append(range(first + n * (first < 0), last + n * (last < 0) + 1))
    return kept


def _of_input(given: TokenPart | list[list[str]], selection: Selection, mark: Mark | None) -> list[str]:
    """`given` names tokens in the file, or lists them. One list serves whichever input is drawn."""
    if isinstance(given, TokenPart):
        if isinstance(given.source, str):
            return given.of(selection.attention.named_tokens(given.source, selection.batch, mark))
        return given.of(given.source)
    n_inputs = selection.attention.n_batches
    if len(given) not in (1, n_inputs):
        raise Problem(f"there are {len(given)} lists of tokens for {n_inputs} inputs", mark)
    return given[selection.batch if len(given) > 1 else 0]


def without_padding(
    tokens: tuple[Tokens, Tokens], selection: Selection, mark: Mark | None, report: Report
) -> Spans:
    """The rows and the columns that stay. A key that gets weight is no padding, whatever it is called."""
    shape = selection.attention.shape
    queries, keys = (
        [side.get(n, "") for n in range(count)] for side, count in zip(tokens, shape, strict=True)
    )
    # The rows of padding attend to anything, so they do not count. A square map may name only its keys.
    askers = keys if not tokens[0] and shape[0] == shape[1] else queries
    words = (
        [n for n, token in enumerate(askers) if not _is_control(token)]
        or [n for n, token in enumerate(askers) if not is_padding(token)]
        or list(range(shape[0]))
    )

    def is_pad(n: int, token: str) -> bool:
        # GPT-2 pads with its end token, which then comes in a run.
        in_a_run = _is_control(token) and keys[max(0, n - 1) : max(2, n + 1)] == [token, token]
        return (in_a_run or is_padding(token)) and not selection.weight[words, n].any()

    pads = [is_pad(n, token) for n, token in enumerate(keys)]
    columns = _trimmed(pads)
    # A first token that looks like padding may start a decoder's input, as in T5.
    rows = columns if queries == keys else _trimmed([n > 0 and is_padding(t) for n, t in enumerate(queries)])
    if trimmed := max(shape[0] - len(rows), shape[1] - len(columns)):
        report.note(f"trimmed {trimmed} padding token{'s' * (trimmed > 1)}", mark)
    if attended := [keys[n] for n in columns if n > 0 and is_padding(keys[n]) and not pads[n]]:
        hint = f"the model may have run without its attention mask; drop: ['{attended[0]}'] leaves it out"
        report.note(f"{attended[0]} gets weight, so it is not trimmed as padding", mark, hint)
    return rows, columns


def _is_control(token: str) -> bool:
    return is_special(token) and not is_placeholder(token)


def _trimmed(pads: list[bool]) -> range:
    real = [position for position, pad in enumerate(pads) if not pad]
    return range(real[0], real[-1] + 1) if real else range(len(pads))
