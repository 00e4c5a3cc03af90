"""Joins the PNGs of frames into a GIF or an APNG that plays without end."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

_LONGEST = 65
"""Seconds. An APNG counts a picture's milliseconds in 16 bits."""
_N_EXACT = 128
"""So many of a GIF's 255 colors are the commonest of the figure, which keeps flat fills as they are."""


def apng(pngs: Sequence[bytes], seconds: float, dpi: float) -> bytes:
    distinct, durations = _timed(pngs, seconds)
    return _joined(map(_opened, distinct), durations, "PNG", dpi=(dpi, dpi))


def gif(pngs: Sequence[bytes], seconds: float, background: str) -> bytes:
    """All frames share one palette, so that nothing flickers."""
    distinct, durations = _timed(pngs, seconds)

    def opaque() -> Iterator[Image.Image]:
        for png in distinct:
            frame = _opened(png).convert("RGBA")
            yield Image.alpha_composite(Image.new("RGBA", frame.size, background), frame).convert("RGB")

    counts: Counter[Any] = Counter()
    for frame in opaque():
        # Room for every color is slow to set up, and only a photograph needs it.
        found = frame.getcolors(1 << 16) or frame.getcolors(1 << 24) or ()
        counts.update({color: n for n, color in found})
    palette, indices = _palette([color for color, _ in counts.most_common()])

    def indexed(frame: Image.Image) -> Image.Image:
        pixels = np.asarray(frame)
        image = Image.frombytes(
            "P", frame.size, indices[pixels[..., 0], pixels[..., 1], pixels[..., 2]].tobytes()
        )
        image.putpalette(palette)
        return image

    return _joined(map(indexed, opaque()), durations, "GIF")


def _joined(frames: Iterator[Image.Image], durations: list[int], format: str, **options: Any) -> bytes:
    first, *rest = frames
    output = io.BytesIO()
    timing = {"save_all": True, "append_images": rest, "duration": durations, "loop": 0} if rest else {}
    first.save(output, format, **options, **timing)
    return output.getvalue()


def _opened(png: bytes) -> Image.Image:
    """`Image.open` would warn of the largest sizes that attnfig allows."""
    return PngImageFile(io.BytesIO(png))


def _palette(colors: Sequence[tuple[int, ...]]) -> tuple[bytes, np.typing.NDArray[np.uint8]]:
    """The palette, and the index in it for each red, green and blue. The commonest colors come first."""
    table = np.array(colors, np.uint8)
    exact, rest = table[:_N_EXACT], table[_N_EXACT:]
    palette, indices = exact.tobytes(), np.zeros((256, 256, 256), np.uint8)
    indices[tuple(exact.T)] = np.arange(len(exact))
    if len(rest):
        # One index stays free, for the pixels that a frame leaves as they were.
        reduced = Image.fromarray(rest[None]).quantize(255 - _N_EXACT, Image.Quantize.MAXCOVERAGE)
        palette += bytes(reduced.getpalette() or ())[: 3 * (255 - _N_EXACT)]
        indices[tuple(rest.T)] = _N_EXACT + np.asarray(reduced)[0]
    return palette, indices


def _timed(pngs: Sequence[bytes], seconds: float) -> tuple[list[bytes], list[int]]:
    """Equal frames in a row become one, with its time in milliseconds."""
    runs = [(png, len([*run])) for png, run in groupby(pngs)]
    return [png for png, _ in runs], [round(1000 * min(n * seconds, _LONGEST)) for _, n in runs]
