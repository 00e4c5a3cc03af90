"""Reads the image under an overlay."""

from __future__ import annotations

import warnings
from pathlib import Path

from PIL import Image, ImageOps

from attnfig.errors import Mark, Problem

MAX_PIXELS = 100_000_000
_LARGEST_SIDE = 1024


def read_image(path: Path, mark: Mark | None) -> Image.Image:
    """Upright, on white, and no larger than print needs."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Only formats that Pillow decodes by itself; EPS would be handed to Ghostscript.
            with Image.open(path, formats=("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PPM")) as opened:
                if opened.width * opened.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                image = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise Problem(f"{path} is over the limit of {MAX_PIXELS // 10**6} megapixels", mark) from None
    except (OSError, ValueError, SyntaxError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged, or no PNG, JPEG, WebP, BMP, GIF or TIFF"
        raise Problem(f"cannot read {path}: {reason}", mark) from None
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda level: level / 256).convert("L")
    image = image.convert("RGBA")
    image.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
