"""One whole matrix, from a file or from memory."""

from __future__ import annotations

import math

import numpy as np

from attnfig.data.contents import Contents, open_contents
from attnfig.data.readers.base import Floats, check_held, check_sides, reading, short
from attnfig.errors import Mark, Problem, choices_hint


def read_matrix(source: object, array: str | None, key: str, mark: Mark | None) -> Floats:
    """With no `array`, it is the file's only one, or the one that is named like the spec's key.

    A vector is one row, and leading axes of length 1, such as a batch of one, are dropped.
    """
    contents = open_contents(source, mark)
    name = _chosen(contents, array, key, mark)
    found = contents.arrays[name]
    shape = (1, 1, *found.shape)
    if math.prod(shape[:-2]) != 1 or 0 in shape:
        hint = "save one matrix, with the heads side by side in its columns"
        message = f"{key} has the shape {' x '.join(map(str, found.shape))}, which is no matrix"
        raise Problem(message, mark, hint)
    with reading(contents.label(name), mark):
        check_sides(*shape[-2:])
        check_held(found.held)
        values = found.take(()).reshape(shape[-2:])
    if not (finite := np.isfinite(values)).all():
        row, column = divmod(int(finite.argmin()), values.shape[1])
        raise Problem(f"{key} holds {values[row, column]} at row {row}, column {column}", mark)
    return values


def _chosen(contents: Contents, array: str | None, key: str, mark: Mark | None) -> str:
    names = list(contents.arrays)
    hint = choices_hint(array or key, map(short, names), "arrays")
    if array is not None:
        if array not in names:
            contents.refuse_skipped(array, mark)
            raise Problem(f'there is no array "{array}" in {contents.name}', mark, hint)
        return array
    if key in names:
        return key
    contents.refuse_skipped(key, mark)
    names = [name for name in names if contents.arrays[name].is_drawable] or names
    if len(names) == 1:
        return names[0]
    if not names:
        contents.refuse_any_skipped(mark)
        raise Problem(f"there are no numbers in {contents.name}", mark)
    raise Problem(f"{contents.name} has several arrays", mark, f"write {{file: ..., array: NAME}}; {hint}")
