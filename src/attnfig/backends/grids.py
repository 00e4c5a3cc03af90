"""A grid of cells as rows of colors, or as an image."""

from __future__ import annotations

from attnfig.scene import Grid, Picture, Scene

# Up to this many in a figure, cells are rectangles. More would be slow, and fill TeX's memory.
_MOST_CELLS, _SMALL_GRID = 5000, 128
_SHARP_SIZE = 1024


def as_picture(grid: Grid, n_cells: int, scene: Scene) -> Picture | None:
    """None if it is to be rectangles. `n_cells` are those of the whole figure."""
    if n_cells <= _MOST_CELLS or len(grid.cells) <= _SMALL_GRID:
        return None
    cell = min(grid.box.width / grid.n_columns, grid.box.height / grid.n_rows) * scene.unit
    return Picture(grid.box, grid_png(grid), smooth=cell < scene.pixel)


def hex_rows(grid: Grid) -> list[list[str]]:
    colors = [grid.palette[index][1:] for index in grid.cells]
    return [colors[start : start + grid.n_columns] for start in range(0, len(colors), grid.n_columns)]


def grid_png(grid: Grid) -> bytes:
    """Each cell is several pixels where there is room, since some viewers blur an image that they enlarge."""
    from PIL import Image

    from attnfig.scene.images import as_png

    image = Image.frombytes("P", (grid.n_columns, grid.n_rows), grid.cells)
    image.putpalette(bytes.fromhex("".join(color[1:] for color in grid.palette)))
    factor = -(-_SHARP_SIZE // max(image.size))
    return as_png(image.resize((image.width * factor, image.height * factor), Image.Resampling.NEAREST))
