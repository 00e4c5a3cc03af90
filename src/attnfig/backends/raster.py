"""A large grid as a PNG."""

from __future__ import annotations

import io

from PIL import Image

from attnfig.scene import Grid

_SHARP_SIZE = 1024


def grid_png(grid: Grid) -> bytes:
    """Each cell is several pixels where there is room, since some viewers blur an image that they enlarge."""
    image = Image.frombytes("P", (grid.n_columns, grid.n_rows), grid.cells)
    image.putpalette(bytes.fromhex("".join(color[1:] for color in grid.palette)))
    factor = -(-_SHARP_SIZE // max(image.size))
    output = io.BytesIO()
    image.resize((image.width * factor, image.height * factor), Image.Resampling.NEAREST).save(
        output, "PNG", compress_level=3
    )
    return output.getvalue()
