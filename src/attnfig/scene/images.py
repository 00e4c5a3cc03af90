"""Between Pillow's images and the files that pictures hold."""

from __future__ import annotations

import io

from PIL import Image


def decoded(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file))


def as_png(image: Image.Image) -> bytes:
    # The usual level takes several times as long, and saves little.
    image.save(output := io.BytesIO(), "PNG", compress_level=3)
    return output.getvalue()


def as_jpeg(photograph: Image.Image) -> bytes:
    """A PDF takes it as it is. Its colors keep their full resolution, since they may be weights."""
    photograph.save(output := io.BytesIO(), "JPEG", quality=95, subsampling="4:4:4")
    return output.getvalue()
