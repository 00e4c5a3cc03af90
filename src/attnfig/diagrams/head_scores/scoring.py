"""Computes a score for each chosen head, of which only one is in memory at a time."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from attnfig.compute import head_scores
from attnfig.compute.head_scores import Scorer
from attnfig.compute.scale import Matrix
from attnfig.diagrams.head_scores.model import HeadScores, Score
from attnfig.diagrams.weights.axis import axis_of
from attnfig.diagrams.weights.heads import Selection, select
from attnfig.diagrams.weights.maps import given_offset
from attnfig.diagrams.weights.tokens import Spans, Tokens, tokens_of, without_padding
from attnfig.errors import Problem, Report
from attnfig.text.label import literal

_WORDING = {
    "entropy": ("entropy (nats)", "entropy of the weights"),
    "distance": ("distance (tokens)", "distance to the keys, by weight"),
    "self": ("weight on itself", ""),
    "previous": ("weight on previous token", ""),
    "first": ("weight on first token", ""),
    "induction": ("induction score", "weight on the tokens after earlier copies"),
}


class Scores(NamedTuple):
    values: Matrix
    layers: list[int]
    heads: list[int]
    title: str
    """As the source of a label."""
    remarks: list[str]


def computed(spec: HeadScores, score: Score, report: Report) -> Scores:
    selection = select(spec, report, several=True, every=True, keeps_maps=False)
    for choice in (selection.layers[0], selection.heads[0]):
        if choice.pooling or choice.layers:
            message = f'every head gets its own score, so "{choice.axis}" is a number or a list of them'
            raise Problem(message, spec.location_of(choice.axis))
    offset = given_offset(spec, *selection.attention.shape, report)
    tokens = tokens_of(spec, selection, offset)
    spans = without_padding(tokens, selection, spec.location_of("data"), report)
    if score.name is None:
        scorer, title, remarks = _one_weight(spec, score, tokens, spans)
    else:
        if score.name != "entropy" and offset is None and not selection.is_self_attention(*tokens):
            message = f'the score "{score.name}" needs self-attention, and here the queries are not the keys'
            hint = "entropy and {query, key} serve cross-attention; for the last rows, give query_offset"
            raise Problem(message, spec.location_of("score"), hint)
        scorer, n_queries = _named(
            spec, score.name, tokens[1], spans, (offset or 0) + spans[0].start - spans[1].start
        )
        title, meaning = _WORDING[score.name]
        remarks = [
            f"Mean {f'{meaning}, ' * bool(meaning)}over {n_queries:,} quer{'y' if n_queries == 1 else 'ies'}."
        ]
    values = [
        scorer(_weights(selection, layer, head, spans))
        for layer in range(len(selection.layers))
        for head in range(len(selection.heads))
    ]
    layers, heads = ([one.numbers[0] or 0 for one in side] for side in (selection.layers, selection.heads))
    table = np.array(values).reshape(len(layers), len(heads))
    return Scores(table, layers, heads, title, remarks + selection.attention.remarks)


def _weights(selection: Selection, layer: int, head: int, spans: Spans) -> Matrix:
    whole = selection.read(selection.layers[layer], selection.heads[head], lambda values: values)
    rows, columns = (slice(span.start, span.stop) for span in spans)
    return selection.as_weights(whole[rows, columns], "a score")


def _one_weight(
    spec: HeadScores, score: Score, tokens: tuple[Tokens, Tokens], spans: Spans
) -> tuple[Scorer, str, list[str]]:
    assert score.query and score.key
    axes = [
        axis_of(name, tokens[n], spans[n], spec.clean, False) for n, name in enumerate(("queries", "keys"))
    ]
    row, column = axes[0].entry_of(score.query), axes[1].entry_of(score.key)
    title = literal(f"weight from “{axes[0].labels[row]}” to “{axes[1].labels[column]}”").source
    return lambda weights: float(weights[row, column]), title, []


def _named(spec: HeadScores, name: str, keys: Tokens, spans: Spans, offset: int) -> tuple[Scorer, int]:
    """With the number of queries that it is a mean of."""
    shape, mark = (len(spans[0]), len(spans[1])), spec.location_of("score")
    if name in ("entropy", "distance"):
        return head_scores.entropy if name == "entropy" else partial(
            head_scores.distance, offset=offset
        ), shape[0]
    if name == "induction" and not all(position in keys for position in spans[1]):
        raise Problem(
            "the induction score needs the tokens", mark, "give tokens, or save them with the weights"
        )
    cells = head_scores.cells_of(name, shape, offset, [keys.get(position, "") for position in spans[1]])
    if not cells.any():
        why = "no token occurs twice" if name == "induction" else "there is only one token"
        hint = "run the model on a sequence that repeats" if name == "induction" else None
        raise Problem(f'no query has a "{name}" score, since {why}', mark, hint)
    return head_scores.weight_on(cells), int(cells.any(axis=1).sum())
