"""Mixes the weights with a photograph, so that both can still be seen."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from PIL import Image, ImageOps

from attnfig.layout.elements.cells import Cells
from attnfig.layout.palette import N_SHADES

_UNLIT, _LIT = 0.2, 1.25
"""The brightness of a spotlight's image, at a weight of zero and at the end of the scale."""
_WASH, _FULL_COVER = 0.22, 0.88
"""How much the colors hide of the image, at a weight of zero and at the end of the scale."""


def laid_over(image: Image.Image | None, size: tuple[int, int], cells: Cells, view: str) -> Image.Image:
    """Under colors the image is gray, so that its own hues are not read as weights."""
    resampling = Image.Resampling.NEAREST if view == "cells" else Image.Resampling.BICUBIC
    is_masked = cells.shades >= N_SHADES
    zero = (N_SHADES - 1) / 2 if cells.scale and cells.scale.diverging else 0
    coarse = Image.fromarray(np.where(is_masked, zero, cells.shades).astype(np.uint8))
    shades = np.asarray(coarse.resize(size, resampling), np.uint16).clip(max=N_SHADES - 1)
    if is_masked.any():
        shades[np.asarray(Image.fromarray(is_masked).resize(size, Image.Resampling.NEAREST))] = N_SHADES
    rows, tables = shades << 8, _mixes(cells.palette, zero, view if image else None)
    if image and view == "spotlight":
        places = [rows | np.asarray(channel) for channel in image.split()]
    else:
        places = [rows | np.asarray(ImageOps.autocontrast(image.convert("L"), 1)) if image else rows] * 3
    channels = [Image.fromarray(table.take(at)) for table, at in zip(tables, places, strict=True)]
    return Image.merge("RGB", channels)


@lru_cache(4)
def _mixes(palette: tuple[str, ...], zero: float, view: str | None) -> np.typing.NDArray[np.uint8]:
    """By channel, shade and the image's level, so that a pixel is only looked up. No view is no image."""
    colors = np.array([list(bytes.fromhex(color[1:])) for color in palette], np.float32).T[..., None]
    strength = np.abs(np.arange(N_SHADES, dtype=np.float32) - zero)[:, None] / (N_SHADES - 1 - zero)
    levels, mixes = np.arange(256, dtype=np.float32), colors.repeat(256, 2)
    if view == "spotlight":
        mixes[:, :N_SHADES] = levels * (_UNLIT + (_LIT - _UNLIT) * strength)
    elif view:
        cover = _WASH + (_FULL_COVER - _WASH) * np.sqrt(strength)
        mixes[:, :N_SHADES] = levels * (1 - cover) + colors[:, :N_SHADES] * cover
    return np.asarray(np.minimum(np.rint(mixes), 255), np.uint8)
