"""The keys of RoPE, which `steps` and `rope` share."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from attnfig.compute.rope import Rotation
from attnfig.errors import Mark, Problem
from attnfig.spec.fields import OneOf, real

Pairing = Literal["halves", "adjacent"]
Base = Annotated[
    float,
    real(1, 10**12),
    Field(description="RoPE turns pair i of a head of size d by position × base^(−2i/d) radians."),
]
Pairs = Annotated[
    OneOf[Pairing],
    Field(description="RoPE pairs dimension i with i + d/2, as transformers does, or with its neighbor."),
]


def rotation_of(d_head: int, base: float, pairs: Pairing, mark: Mark | None, hint: str) -> Rotation:
    if d_head % 2:
        raise Problem(f"RoPE turns pairs of dimensions, and the head size {d_head} is odd", mark, hint)
    return Rotation(d_head, base, pairs == "adjacent")
