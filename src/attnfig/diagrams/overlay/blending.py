"""Mixes the weights with a photograph, so that both can still be seen."""

from __future__ import annotations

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
    shades = np.minimum(np.asarray(coarse.resize(size, resampling)), N_SHADES - 1)
    # By shade, so that each pixel takes one look-up.
    strength = np.abs(np.arange(N_SHADES, dtype=np.float32) - zero)[:, None] / (N_SHADES - 1 - zero)
    palette = np.array([list(bytes.fromhex(color[1:])) for color in cells.palette], np.float32)
    if image is None:
        mixed = palette[shades]
    elif view == "spotlight":
        mixed = np.asarray(image.convert("RGB")) * (_UNLIT + (_LIT - _UNLIT) * strength).take(shades, 0)
    else:
        gray = np.asarray(ImageOps.autocontrast(image.convert("L"), 1))[..., None]
        cover = _WASH + (_FULL_COVER - _WASH) * np.sqrt(strength)
        mixed = gray * (1 - cover).take(shades, 0) + (palette[:N_SHADES] * cover).take(shades, 0)
    mixed[np.asarray(Image.fromarray(is_masked).resize(size, Image.Resampling.NEAREST))] = palette[N_SHADES]
    return Image.fromarray(np.minimum(np.rint(mixed), 255).astype(np.uint8))
