import numpy as np
import pytest

from attnfig.compute.pooling import pooled, starts


@pytest.mark.parametrize(("shape", "size"), [((7, 7), 2), ((10, 31), (3, 7)), ((5, 64), (1, 5)), ((3, 3), 9)])
def test_a_pixel_is_the_most_of_its_cells(shape, size):
    values = np.random.default_rng(0).random(shape)
    values[0, 1] = np.nan
    sizes = size if isinstance(size, tuple) else (size, size)
    rows, columns = (starts(length, one)[1:] for length, one in zip(shape, sizes, strict=True))
    expected = [[np.nanmax(block) for block in np.hsplit(band, columns)] for band in np.vsplit(values, rows)]
    assert pooled(values, size, np.fmax).tolist() == expected
