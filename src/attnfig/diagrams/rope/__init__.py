"""`rope`: a query and a key, turned by their positions, and their score."""

from __future__ import annotations

import numpy as np

from attnfig.compute.rope import Rotation
from attnfig.compute.scale import Matrix
from attnfig.diagrams.rope.dial import Plane, Turn
from attnfig.diagrams.rope.model import Rope
from attnfig.diagrams.rope.planes import Planes
from attnfig.diagrams.worked import Content, worked_kind
from attnfig.diagrams.worked.inputs import ONE, Inputs, as_input, in_range
from attnfig.diagrams.worked.rotary import rotation_of
from attnfig.errors import Report
from attnfig.layout.elements.sheet.terms import (
    EQUALS,
    PLUS,
    Block,
    Dimension,
    Equation,
    Section,
    Sheet,
    Tint,
    arrow,
)
from attnfig.text.label import parse_label

_MOST_PLANES = 4


def resolve(spec: Rope, report: Report) -> Content:
    inputs = Inputs(report)
    inputs.read({"Q": spec.Q, "K": spec.K})
    inputs.fit(Q=(ONE, "d_head"), K=(ONE, "d_head"))
    d_head, (m, n) = inputs.settle("d_head", 0), spec.positions
    hint = "give Q and K an even number of entries"
    rotation = rotation_of(d_head, spec.base, spec.pairs, spec.location_of("Q"), hint)
    columns = Dimension(d_head, [str(one + spec.index_base) for one in range(d_head)])

    paler = {one for pair in range(1, d_head // 2, 2) for one in rotation.dimensions(pair)}

    def vectors(id: str, paint: str, position: int) -> tuple[Block, Block]:
        given = Block(
            id, f"${id.lower()}$", Dimension(1), columns, inputs.given[id], paint, shows_shape=False
        )
        given = given._replace(tint=lambda _, column: Tint(paint, 0.35 if column in paler else 1))
        values = rotation.turned(inputs.given[id], [position])
        name = rf"$\tilde{{{id.lower()}}}$"
        return as_input(given), given._replace(id=f"{id}-rotated", name=name, values=values, origin=id)

    with in_range(spec.mark):
        (q, q_turned), (k, k_turned) = vectors("Q", "query", m), vectors("K", "key", n)
        assert q_turned.values is not None and k_turned.values is not None
        products = (q_turned.values * k_turned.values)[0]
        shares = products[[*map(rotation.dimensions, range(d_head // 2))]].sum(axis=1)
        score = _number("score", r"score $\tilde{q} \cdot \tilde{k}$", shares.sum(), "attention")
    # From the fastest pair to the slowest.
    shown = sorted({*np.linspace(0, len(shares) - 1, _MOST_PLANES).round().astype(int).tolist()})
    planes = Planes([_plane(pair, rotation, inputs.given, spec) for pair in shown])
    turns: list[Equation] = [
        [q, arrow(f"position\n$m$ = {m:,}"), q_turned],
        [k, arrow(f"position\n$n$ = {n:,}"), k_turned],
    ]
    distance = f"{m - n:,}".replace(",", "{,}")
    sections = [
        Section("Each pair of dimensions turns in its own plane, at its own speed", turns, drawing=planes),
        Section(
            f"Only $m - n = {distance}$ matters",
            [_sum(shares, shown, score, spec)],
        ),
    ]
    remarks = [parse_label(rf"$\theta_i = {spec.base:.13g}^{{-2{_from_zero(spec)}/{d_head}}}$ radians.")]
    remarks.append(parse_label("Shifting both positions alike leaves the score as it is."))
    remarks += [parse_label("The entries of a pair share a shade.")] * (len(shares) == 2)
    remarks += [parse_label(f"Shown: {len(shown)} of {len(shares)} pairs.")] * (len(shown) < len(shares))
    return Content(Sheet(sections, "numbers", spec.decimals, remarks), [q, k, q_turned, k_turned, score])


def _from_zero(spec: Rope) -> str:
    return "(i-1)" if spec.index_base else "i"


def _plane(pair: int, rotation: Rotation, given: dict[str, Matrix], spec: Rope) -> Plane:
    x, y = rotation.dimensions(pair)
    q, k = (
        Turn(complex(given[id][0, x], given[id][0, y]), at)
        for id, at in zip("QK", spec.positions, strict=True)
    )
    first = spec.index_base
    return Plane(f"pair-{pair}", pair + first, (x + first, y + first), float(rotation.speeds()[pair]), q, k)


def _number(id: str, name: str, value: float, paint: str = "block") -> Block:
    return Block(id, name, Dimension(1), Dimension(1), np.array([[value]]), paint, shows_shape=False)


def _sum(shares: Matrix, shown: list[int], score: Block, spec: Rope) -> Equation:
    """The score, as the sum of the dot products in the planes."""
    terms = [_number(f"sum {pair}", f"in pair {pair + spec.index_base}", shares[pair]) for pair in shown]
    if len(shown) < len(shares):
        terms.append(_number("sum rest", "in the others", np.delete(shares, shown).sum()))
    summed = [one for term in terms for one in (PLUS, term._replace(group="sum"))]
    return [*summed[1:], EQUALS, score] if len(terms) > 1 else [score]


KIND = worked_kind(Rope, resolve)
