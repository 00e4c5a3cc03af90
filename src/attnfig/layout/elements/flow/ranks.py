"""How much a block matters, by its role. That sets its size, and how close it stands to the next."""

from __future__ import annotations

from attnfig.spec.items import Item

_MAJOR = ("attention", "ffn", "matmul")
_MINOR = ("norm", "scale", "mask")


def is_major(item: Item) -> bool:
    """It does the work of its layer, and is drawn large."""
    return item.block is not None and item.role in _MAJOR and not item.form


def is_minor(item: Item) -> bool:
    """It only adjusts what passes through, and is drawn as a low bar."""
    return item.block is not None and item.role in _MINOR and not item.form


def is_norm(item: Item) -> bool:
    return item.block is not None and item.role == "norm"
