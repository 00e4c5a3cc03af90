"""Which matrices a `steps` spec has, and their sizes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from attnfig.compute.mask import Flags
from attnfig.compute.rope import Rotation
from attnfig.diagrams.steps.model import Memory, Steps
from attnfig.diagrams.worked import MOST_TERMS
from attnfig.diagrams.worked.inputs import MAX_NUMBERS, ONE, Inputs, Shape, check_amount, token_labels
from attnfig.diagrams.worked.rotary import rotation_of
from attnfig.errors import Problem, Report
from attnfig.layout.elements.sheet.terms import Dimension
from attnfig.spec.query_offset import first_position

_MOST_TOKENS = 12
_MOST_UNSEEN = 10**6
"""More random numbers than this are not worth making for a figure that shows none."""
_FEED_FORWARD: dict[str, Shape] = {
    "W_1": ("d_model", "d_ff"),
    "W_gate": ("d_model", "d_ff"),
    "b_1": (ONE, "d_ff"),
    "W_2": ("d_ff", "d_model"),
    **dict.fromkeys(("b_2", "gamma_1", "beta_1", "gamma_2", "beta_2"), (ONE, "d_model")),
}
_NORM_KEYS = ("norm", "norm_type", "norm_epsilon", "gamma_1", "beta_1")
"""Of the first norm, which is there without the rest of the layer if it comes before the attention."""
_SHARED = {"d_k": "d_shared_k", "d_v": "d_shared_v"}
"""The columns of all query heads together, and the fewer that K and V have if heads share them."""


class Plan(NamedTuple):
    inputs: Inputs
    shapes: dict[str, Shape]
    """Of every matrix that a spec may give."""
    sides: dict[str, Dimension]
    """By the name of the size."""
    projected: str
    """Those of Q, K and V that are computed."""
    is_cross: bool
    has_output_matrix: bool
    focus: int | None
    has_numbers: bool
    """The shapes of a model too large to compute can still be drawn."""
    allowed: Flags | None
    """By the mask, if there is one and there are numbers."""
    offset: int
    """The position of the first query among the keys."""
    rotation: Rotation | None


def plan_of(spec: Steps, report: Report) -> Plan:
    _check_keys(spec)
    memory = spec.memory or Memory.model_construct()
    uses_x = spec.X or memory.X or any(getattr(spec, f"{kind}_{name}") for kind in "Wb" for name in "QKV")
    missing = "".join(name for name in "QKV" if getattr(spec, name) is None)
    projected = missing if uses_x or missing == "QKV" else ""
    is_cross = bool(spec.memory or (spec.key_tokens and spec.key_tokens != (spec.queries or spec.tokens)))
    if spec.norm == "pre" and not set(projected) & set("Q" if is_cross else "QKV"):
        hint = "give X and its projections in place of Q, K and V"
        raise Problem(
            "norm: pre normalizes X, and nothing is projected from X", spec.location_of("norm"), hint
        )
    shapes = _shapes(spec, is_cross, projected)
    inputs = Inputs(report, spec.seed)
    inputs.read({name: memory.X if name == "memory" else getattr(spec, name) for name in shapes})
    queries, keys = spec.queries or spec.tokens, spec.key_tokens or memory.tokens
    n, m = "length", shapes["K"][0]
    inputs.state(n, len(queries or ()) or None, "there are {} tokens", spec.location_of("tokens"))
    inputs.state(n, spec.length, "length is {}", spec.location_of("length"))
    inputs.state(m, len(keys or ()) or None, "there are {} keys", spec.location_of("keys"))
    inputs.state(m, memory.length, "the memory's length is {}", spec.location_of("memory"))
    inputs.state("d_model", spec.d_model, "d_model is {}", spec.location_of("d_model"))
    inputs.state("d_ff", spec.d_ff, "d_ff is {}", spec.location_of("d_ff"))
    heads_of = "d_head is {}" if spec.n_heads == 1 else "n_heads times d_head is {}"
    inputs.state("d_k", spec.d_head and spec.d_head * spec.n_heads, heads_of, spec.location_of("d_head"))
    inputs.fit(**shapes)
    _state_groups(spec, inputs)
    sizes = _settled(spec, inputs, m)
    rotation = None
    if spec.encoding == "rope":
        d_head, mark = sizes["d_k"] // spec.n_heads, spec.location_of("d_head" if spec.d_head else "encoding")
        rotation = rotation_of(
            d_head, spec.base, spec.pairs, mark, "give each head an even number of columns"
        )
    changes_width = spec.full_layer and sizes["d_v"] != sizes["d_model"]
    has_output_matrix = bool(spec.W_O or spec.b_O or spec.n_heads > 1 or changes_width)
    unused = {"W_gate"} if spec.activation != "swiglu" else set()
    used = (shapes[name] for name in shapes.keys() - (unused if spec.full_layer else _FEED_FORWARD.keys()))
    n_numbers = sum(sizes[rows] * sizes[columns] for rows, columns in used)
    n_numbers += 3 * spec.n_heads * sizes[n] * sizes[m] + spec.full_layer * sizes[n] * sizes["d_ff"]
    if spec.view != "shapes":
        check_amount(n_numbers, spec.mark, "use smaller sizes, or view: shapes")
    labels = token_labels(queries, spec.clean)
    focus = _focus(spec, queries, labels, sizes[n])
    has_numbers = n_numbers <= (MAX_NUMBERS if inputs.given or spec.view != "shapes" else _MOST_UNSEEN)
    offset = 0
    if spec.query_offset is not None:
        mark = spec.location_of("query_offset")
        offset = first_position(spec.query_offset, sizes[n], sizes[m], mark, report)
    allowed = spec.mask.allowed(sizes[n], sizes[m], offset) if spec.mask and has_numbers else None
    traced = () if focus is None else (focus,)
    seen = () if focus is None or allowed is None else _telling_keys(allowed[focus], focus + offset)
    sides = {name: Dimension(size) for name, size in sizes.items()}
    if not is_cross and sizes[m] == sizes[n]:
        keep = tuple(dict.fromkeys((*traced, *seen)))
        sides[n] = sides[m] = Dimension(sizes[n], labels, keep, _MOST_TOKENS, first=0)
    else:
        sides[n] = Dimension(sizes[n], labels, traced, _MOST_TOKENS, first=0)
        sides[m] = Dimension(sizes[m], token_labels(keys, spec.clean), seen, _MOST_TOKENS, first=0)
    return Plan(
        inputs,
        shapes,
        sides,
        projected,
        is_cross,
        has_output_matrix,
        focus,
        has_numbers,
        allowed,
        offset,
        rotation,
    )


def _telling_keys(allowed: Flags, focus: int) -> tuple[int, ...]:
    """The keys that a query sees if they are few, and those on both sides of the mask's nearest edges."""
    seen = np.flatnonzero(allowed)
    edges = sorted(np.flatnonzero(np.diff(allowed)).tolist(), key=lambda edge: abs(edge - focus))
    beside = [key for edge in edges[:3] for key in (edge, edge + 1)]
    wanted = [*(seen.tolist() if len(seen) <= MOST_TERMS else ()), *beside]
    return tuple(dict.fromkeys(wanted))[:MOST_TERMS]


def _check_keys(spec: Steps) -> None:
    """Refuses what would be given and not used."""
    for name in "QKV":
        for key in (f"W_{name}", f"b_{name}"):
            if getattr(spec, name) and getattr(spec, key):
                raise Problem(f'give "{name}" or "{key}", not both', spec.location_of(key))
    if spec.query_offset is not None and not spec.mask and spec.encoding != "rope":
        hint = "add mask: causal"
        raise Problem('"query_offset" does nothing without "mask"', spec.location_of("query_offset"), hint)
    if spec.tokens and spec.queries:
        raise Problem('give "tokens" or "queries", not both', spec.location_of("queries"))
    if spec.key_tokens and spec.memory and spec.memory.tokens:
        raise Problem('give the tokens in "keys" or in "memory", not both', spec.location_of("keys"))
    if spec.n_heads % (spec.n_kv_heads or 1):
        message = f"n_heads is {spec.n_heads}, which is no multiple of n_kv_heads, {spec.n_kv_heads}"
        raise Problem(
            message, spec.location_of("n_kv_heads"), "each key head serves equally many query heads"
        )
    if spec.encoding == "rope" and spec.memory:
        message = "RoPE compares positions in one sequence, and a memory is another"
        raise Problem(message, spec.location_of("encoding"), "leave out encoding or memory")

    def refuse(keys: Iterable[str], reason: str, hint: str) -> None:
        for key in (key for key in keys if key in spec.model_fields_set):
            raise Problem(f'"{key}" {reason}', spec.location_of(key), hint)

    if not spec.full_layer:
        keys = (*_FEED_FORWARD, "d_ff", "activation", *_NORM_KEYS)
        absent = (key for key in keys if spec.norm == "post" or key not in _NORM_KEYS)
        refuse(absent, "belongs to the rest of the layer", "add full_layer: true")
    if spec.encoding != "rope":
        refuse(("base", "pairs"), "belongs to RoPE", "add encoding: rope")
    if spec.activation != "swiglu":
        refuse(["W_gate"], "belongs to a gated feed-forward", "add activation: swiglu")
    if spec.norm_type == "rms":
        refuse(
            ("beta_1", "beta_2"), "is a bias, and RMSNorm has none", "leave it out, or use norm_type: layer"
        )


def _shapes(spec: Steps, is_cross: bool, projected: str) -> dict[str, Shape]:
    """Keys that come from X are as many as its rows. Given directly, they may be any number."""
    m = "length" if not is_cross and set(projected) & set("KV") else "n_keys"
    source = "d_memory" if is_cross else "d_model"
    out = "d_model" if spec.full_layer else "d_out"
    k, v = _SHARED.values() if spec.group_size > 1 else _SHARED
    return {
        "X": ("length", "d_model"),
        "memory": (m, source),
        "Q": ("length", "d_k"),
        "K": (m, k),
        "V": (m, v),
        "W_Q": ("d_model", "d_k"),
        "W_K": (source, k),
        "W_V": (source, v),
        "W_O": ("d_v", out),
        "b_Q": (ONE, "d_k"),
        "b_K": (ONE, k),
        "b_V": (ONE, v),
        "b_O": (ONE, out),
        **_FEED_FORWARD,
    }


def _state_groups(spec: Steps, inputs: Inputs) -> None:
    """The columns of a K or a V that heads share tell those of all the heads together."""
    n_kv_heads, mark = spec.n_heads // spec.group_size, spec.location_of("n_kv_heads")
    for whole, shared in _SHARED.items():
        if size := inputs.size(shared):
            source = inputs.source_of(shared)
            if size % n_kv_heads:
                raise Problem(f"{source}, and {n_kv_heads} heads cannot share its columns evenly", mark)
            need = f"{source}, so with n_kv_heads: {n_kv_heads} the {spec.n_heads} heads need {{}} columns"
            inputs.state(whole, size * spec.group_size, need, mark)
    inputs.fit()


def _settled(spec: Steps, inputs: Inputs, m: str) -> dict[str, int]:
    """What nothing tells is the same as its nearest relative, or else small."""
    length = inputs.settle("length", (not spec.memory and inputs.size(m)) or 4)
    inputs.settle(m, length)
    d_model = inputs.settle("d_model", inputs.size("d_k") or inputs.size("d_v") or max(4, 2 * spec.n_heads))
    if inputs.size("d_k") is None and d_model % spec.n_heads:
        message = f"{inputs.source_of('d_model')}, which {spec.n_heads} heads cannot share evenly"
        hint = "give d_head, or a d_model that is a multiple of n_heads"
        raise Problem(message, spec.location_of("n_heads"), hint)
    inputs.settle("d_v", inputs.settle("d_k", d_model))
    for size in ("d_k", "d_v"):
        if inputs.settle(size, d_model) % spec.n_heads:
            message = f"{inputs.source_of(size)}, and {spec.n_heads} heads cannot share its columns evenly"
            raise Problem(message, spec.location_of("n_heads"))
    inputs.settle("d_ff", d_model * (4 if d_model > 8 else 2))
    names = ("length", m, "d_model", "d_memory", "d_k", "d_v", "d_out", "d_ff")
    sizes = {ONE: 1} | {name: inputs.settle(name, d_model) for name in names}
    return sizes | {shared: sizes[whole] // spec.group_size for whole, shared in _SHARED.items()}


def _focus(spec: Steps, tokens: list[str] | None, labels: list[str] | None, length: int) -> int | None:
    if spec.focus is None:
        return None
    names = tokens if tokens and spec.focus.token in tokens else labels
    return spec.focus.position_in(names or [*map(str, range(length))], "queries")
