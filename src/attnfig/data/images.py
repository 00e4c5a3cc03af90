"""Reads an image, from a file or from memory."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from attnfig.errors import Mark, Problem

MAX_PIXELS = 100_000_000
_LARGEST_SIDE = 1024
_CHANNELS = (1, 3, 4)


def image_of(source: object, mark: Mark | None) -> Image.Image:
    """Of a path, a Pillow image or an array: upright, on white, and no larger than print needs."""
    if isinstance(source, Path):
        image = _read(source, mark)
    elif isinstance(source, Image.Image):
        image = ImageOps.exif_transpose(source)
    else:
        image = _from_array(source, mark)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256).convert("L")
    image = image.convert("RGBA")
    image.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def _from_array(source: Any, mark: Mark | None) -> Image.Image:
    """Channels may come last, as in numpy, or first, as in torch. Levels run to 1 or to 255."""
    pixels = np.asarray(source.detach().cpu().float() if hasattr(source, "detach") else source)
    shape = pixels.shape
    pixels = pixels[0] if pixels.ndim == 4 and shape[0] == 1 else pixels
    pixels = pixels[..., None] if pixels.ndim == 2 else pixels
    if pixels.ndim == 3 and pixels.shape[2] not in _CHANNELS:
        pixels = np.moveaxis(pixels, 0, 2)
    if (
        pixels.ndim != 3
        or pixels.shape[2] not in _CHANNELS
        or not pixels.size
        or pixels.dtype.kind not in "buif"
    ):
        hint = "give numbers by height and width, with 1, 3 or 4 channels first or last"
        raise Problem(f"an array of {pixels.dtype} with the shape {shape} is no image", mark, hint)
    low, high = float(pixels.min()), float(pixels.max())
    is_whole = bool((pixels % 1 == 0).all())
    # Fractions a little over 1 are what normalizing leaves, and would draw as a black picture.
    if not (low >= 0 and high <= 255 and (high <= 1 or high > 8 or is_whole)):
        hint = "levels run from 0 to 1 or to 255; give the picture as it was before it was normalized"
        raise Problem(f"the levels of the image run from {low:.3g} to {high:.3g}", mark, hint)
    runs_to_one = high <= 1 and pixels.dtype.kind in "bf"
    levels = np.rint(pixels * (255.0 if runs_to_one else 1.0)).astype(np.uint8)
    return Image.fromarray(levels[..., 0] if levels.shape[2] == 1 else levels)


def _read(path: Path, mark: Mark | None) -> Image.Image:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Loads the usual formats. Otherwise Pillow would load all that it has, to try the first here.
            Image.preinit()
            # Only formats that Pillow decodes by itself; EPS would be handed to Ghostscript.
            with Image.open(path, formats=("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM")) as opened:
                if opened.width * opened.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                return ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise Problem(f"{path} is over the limit of {MAX_PIXELS // 10**6} megapixels", mark) from None
    except (OSError, ValueError, SyntaxError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged, or no PNG, JPEG, WebP, BMP, GIF or TIFF"
        raise Problem(f"cannot read {path}: {reason}", mark) from None
