"""Settles the inputs of a self-attention figure: their indices, weights and labels."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from attnfig.diagrams.self_attention.model import Labels, SelfAttention, filled
from attnfig.errors import Problem, Report, Stopped
from attnfig.spec.fields import ELLIPSES
from attnfig.spec.nodes import Scalar, is_unquoted, mark_of
from attnfig.text.label import Label, literal, parse_label

_CLASSIC_INDICES = ["1", "...", "j", "...", "n"]
_CLASSIC_WEIGHTS = [0.2, 1, 0.6]
_STRONG_ENOUGH = 0.4
"""If no weight reaches this, all would look blank at their own strength."""


class Input(NamedTuple):
    name: str
    """The ending of its parts' ids."""
    weight: float | None
    labels: dict[str, Label]


class Content(NamedTuple):
    rows: list[Input | None]
    """None is an ellipsis."""
    focus: Input
    full_weight: float
    """The weight that is drawn at full strength."""
    remarks: list[str]
    """What a reader must know to read the numbers right."""


def resolve(spec: SelfAttention, report: Report) -> Content:
    indices = [_index(spec, index) for index in _indices(spec)]
    shown = [position for position, index in enumerate(indices) if index not in ELLIPSES]
    if not shown:
        key = "tokens" if spec.tokens else "indices"
        raise Problem("there is no input, only dots", spec.location_of(key))
    weights = _weights(spec, len(shown), report)
    focus = _focus(spec, indices, shown)
    if weights is None:
        raise Stopped
    labels = spec.labels or Labels.model_construct()
    templates = {key: getattr(labels, key) for key in Labels.keys()}  # noqa: SIM118
    if spec.macros:
        # The built-in labels keep their meaning, whatever the paper redefines.
        own = {key: text for key, text in templates.items() if isinstance(text, Scalar)}
        templates |= {key: Scalar.at(spec.macros.apply(t, t.mark), t.mark) for key, t in own.items()}
    if labels.weight is None:
        # α with the indices 1 and 12 must not read like α with 11 and 2.
        short = all(re.fullmatch(r".|\\[A-Za-z]+", indices[position]) for position in shown)
        templates["weight"] = r"$\alpha_{#1#2}$" if short else r"$\alpha_{#1,#2}$"
    if labels.weight_wire is None:
        templates["weight_wire"] = "softmax" if spec.scores else ""
    names = _names([indices[position] for position in shown])
    rows: list[Input | None] = [None] * len(indices)
    for position, name, weight in zip(shown, names, weights, strict=True):
        texts = {
            k: filled(t, indices[position], indices[focus]) for k, t in templates.items() if t is not None
        }
        if spec.tokens:
            texts["token"] = literal(spec.tokens[position], spec.location_of("tokens"))
        if spec.show_values and weight is not None:
            texts["weight"] = _with_value(texts["weight"], f"{weight:.{spec.decimals}f}")
        rows[position] = Input(name, weight, texts)
    chosen = rows[focus]
    assert chosen is not None
    if spec.focus is None and spec.tokens:
        report.note(f'no focus is given, so the query is "{spec.tokens[focus]}"', spec.location_of("tokens"))
    largest = max(weight or 0 for weight in weights)
    remarks = ["Softmax over the inputs shown."] if spec.scores and len(shown) < len(indices) else []
    if 0 < largest < _STRONG_ENOUGH:
        return Content(rows, chosen, largest, [*remarks, "Shaded relative to the largest weight."])
    return Content(rows, chosen, 1, remarks)


def _index(spec: SelfAttention, typed: str) -> str:
    bare = typed.strip("$ ")
    return str(spec.macros.apply(bare, mark_of(typed), is_maths=True)) if spec.macros else bare


def _indices(spec: SelfAttention) -> list[str]:
    dots = [is_unquoted(token, *ELLIPSES) for token in spec.tokens or ()]
    if spec.indices and dots and dots != [index in ELLIPSES for index in spec.indices]:
        message = f"{len(spec.indices)} indices do not match {len(dots)} tokens"
        hint = "give one index for each token, and ... in the same places"
        raise Problem(message, spec.location_of("indices"), hint)
    if spec.indices or dots:
        return spec.indices or _positions(dots)
    n_given = len(spec.weights or spec.scores or _CLASSIC_WEIGHTS)
    return _CLASSIC_INDICES if n_given == len(_CLASSIC_WEIGHTS) else _positions([False] * n_given)


def _positions(dots: list[bool]) -> list[str]:
    """From 1. After an ellipsis a run counts from a letter, and the last run counts back from n."""
    runs: list[int] = [0]
    for is_dots in dots:
        runs[-1:] = [runs[-1], 0] if is_dots else [runs[-1] + 1]
    indices = [str(step + 1) for step in range(runs[0])]
    for number, length in enumerate(runs[1:-1]):
        letter = "jklm"[number] if len(runs) <= 6 else f"j_{{{number + 1}}}"
        indices += ["...", *(f"{letter}+{step}" if step else letter for step in range(length))]
    if len(runs) > 1:
        indices += ["...", *(f"n-{step}" if step else "n" for step in reversed(range(runs[-1])))]
    return indices


def _weights(spec: SelfAttention, n_inputs: int, report: Report) -> list[float | None] | None:
    if spec.weights is not None and spec.scores is not None:
        hint = "scores go through a softmax"
        report.error('give "weights" or "scores", not both', spec.location_of("scores"), hint)
        return None
    key, given = ("weights", spec.weights) if spec.scores is None else ("scores", spec.scores)
    if given is None:
        if spec.show_values and not report.n_errors:
            hint = "give weights or scores"
            report.error("there are no values to show", spec.location_of("show_values"), hint)
        classic = not (spec.indices or spec.tokens) or spec.indices == _CLASSIC_INDICES
        return list(_CLASSIC_WEIGHTS) if classic else [None] * n_inputs
    if len(given) != n_inputs:
        hint = "give one for each input; an ellipsis takes none"
        report.error(f"there are {len(given)} {key} for {n_inputs} inputs", spec.location_of(key), hint)
        return None
    if max(given) == -math.inf:
        report.error("every score is masked", spec.location_of(key), "leave at least one finite")
        return None
    return list(_softmax(given) if key == "scores" else given)


def _softmax(scores: list[float]) -> list[float]:
    """It is plain Python, since numpy would double the time of a small build."""
    largest = max(scores)
    powers = [math.exp(score - largest) for score in scores]
    total = math.fsum(powers)
    return [power / total for power in powers]


def _focus(spec: SelfAttention, indices: list[str], shown: list[int]) -> int:
    if spec.focus is None:
        return shown[len(shown) // 2]
    if spec.tokens:
        return shown[spec.focus.position_in([spec.tokens[position] for position in shown], "tokens")]
    choice = spec.focus.model_copy(update={"token": spec.focus.token and _index(spec, spec.focus.token)})
    return shown[choice.position_in([indices[position] for position in shown], "indices")]


def _names(indices: list[str]) -> list[str]:
    names = ["-".join(re.findall(r"[^\W_]+", index.replace("+", " plus "))) for index in indices]
    distinct = all(names) and len(set(names)) == len(names)
    return names if distinct else [str(position + 1) for position in range(len(names))]


def _with_value(label: Label, value: str) -> Label:
    source = label.source.rstrip()
    if not label.lines:
        return parse_label(f"${value}$", label.mark)
    ends_in_maths = not isinstance(label.lines[-1].runs[-1], str)
    return parse_label(f"{source[:-1]} = {value}$" if ends_in_maths else f"{source} = {value}", label.mark)
