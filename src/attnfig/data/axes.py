"""Finds what the axes of the weights are, and how their layers and heads are numbered."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attnfig.data.choosing import Chosen
from attnfig.data.contents import Contents, beside, words
from attnfig.data.readers import long_form, records
from attnfig.data.readers.base import check_held, check_sides, is_transposed, reading, short
from attnfig.data.stacks import Stack, numbers_in
from attnfig.errors import Problem, choices_hint

AXES = ("layer", "batch", "head", "query", "key")

_MOST_NUMBERS = 100_000
_DEFAULTS = {
    1: ("key",),
    2: ("query", "key"),
    3: ("head", "query", "key"),
    4: ("layer", "head", "query", "key"),
    5: AXES,
}
_OTHER_ORDERS: dict[int, list[tuple[str, ...]]] = {
    3: [("layer",), ("batch",)],
    4: [("batch", "head"), ("head", "layer"), ("layer", "batch"), ("batch", "layer")],
    5: [("batch", "layer", "head"), ("layer", "head", "batch")],
}
"""What the axes before query and key may be, if the file contradicts the default. The likeliest is first."""
_PLURALS = {"layers": "layer", "heads": "head", "queries": "query", "keys": "key"}
_SYNONYMS = _PLURALS | {"target": "query", "source": "key"}


def find_axes(contents: Contents, chosen: Chosen, given: Sequence[str] | None) -> tuple[str, ...]:
    shape, stack = chosen.array.shape, chosen.stack
    label = contents.label(chosen.name)
    if chosen.generation:
        if given is not None and tuple(given) not in (AXES, AXES[1:]):
            raise Problem(f"the steps of generate() have the axes {', '.join(AXES)}", hint="remove `axes`")
        return AXES
    own_shape = list(shape[1:] if stack and len(stack.names) == 1 else shape)
    example = ", ".join(_DEFAULTS.get(len(own_shape), ("key",)))
    hint = f"name each axis, as in `data: {{file: ..., axes: [{example}]}}`"
    if not 0 < len(shape) <= len(AXES):
        hint = "save an array with at most the axes layer, batch, head, query and key"
        if stack and len(stack.names) > 1:
            hint = f"choose a part, as in `data: {{file: ..., array: {short(stack.names[0])}}}`"
        raise Problem(f"the shape of {label} is {list(shape)}, which has {len(shape)} axes", hint=hint)
    stated = given if given is not None else contents.stated_axes(chosen.name)
    if stated is None:
        axes = _default_axes(len(shape), stack)
        if axes is None:
            raise Problem(f"the axes of {label}, of shape {own_shape}, are not known", hint=hint)
        for place in contents.skipped.keys() & beside(chosen.name, "axes"):
            raise Problem(f"cannot read {contents.label(place)}: {contents.skipped[place].reason}", hint=hint)
        if len(axes) > 2:
            axes = _checked_axes(contents, chosen, axes)
        elif len(axes) == 2 and contents.name != "the weights" and not contents.is_table:
            _refuse_long_table(contents, chosen)
        if not (contents.is_table or (len(axes) <= 2 and contents.name == "the weights")):
            contents.assumed.append(f"the axes {', '.join(axes)} for the shape {list(shape)}")
        return axes
    whose = "`axes`" if given is not None else f'the "axes" of {contents.name}'
    axes = tuple(_SYNONYMS.get(axis.lower(), axis.lower()) for axis in stated)
    for axis in axes:
        if axis not in AXES:
            hint = hint if given is None else choices_hint(axis, AXES, "axes")
            raise Problem(f'unknown axis "{short(axis)}" in {whose}', hint=hint)
        if axes.count(axis) > 1:
            raise Problem(f'the axis "{axis}" occurs twice in {whose}', hint=hint)
    if "key" not in axes:
        raise Problem(f'the axis "key" is missing from {whose}', hint=hint)
    if stack and len(axes) == len(shape) - 1:
        # They are the axes of each tensor.
        outer = stack.axis or "layer"
        if outer not in axes:
            if stack.axis is None and len(stack.names) > 1:
                contents.assumed.append(f"that the {len(stack.names)} tensors are layers")
            return (outer, *axes)
        if len(stack.names) == 1:
            return ("", *axes)
    if len(axes) != len(shape):
        raise Problem(f"{whose} names {len(axes)} axes, but the shape of {label} is {own_shape}", hint=hint)
    if stack and stack.axis not in (None, axes[0]) and len(stack.names) > 1:
        message = f"{label} is a tensor per {stack.axis}, but the first axis in {whose} is {axes[0]}"
        hint = f"each tensor has the shape {list(shape[1:])}; name just those axes in `axes`"
        raise Problem(message, hint=hint)
    return axes


def _default_axes(n_axes: int, stack: Stack | None) -> tuple[str, ...] | None:
    if stack and stack.axis == "head":
        return ("head", "query", "key") if n_axes == 3 else None
    if stack and stack.axis == "layer" and n_axes == 3:
        return ("layer", "query", "key")
    return _DEFAULTS.get(n_axes)


def _checked_axes(contents: Contents, chosen: Chosen, default: tuple[str, ...]) -> tuple[str, ...]:
    """The default, unless what else the file holds contradicts it and fits another order."""
    shape, stack = chosen.array.shape, chosen.stack
    if shape[-3] == shape[-2] != shape[-1] and default[-3] == "head" and not (stack and len(shape) == 3):
        with reading(contents.label(chosen.name), None):
            check_sides(*shape[-2:])
            check_held(chosen.array.held)
            first = chosen.array.take((0,) * (len(shape) - 2))
        if is_transposed(first) and shape[-1] > 1:
            return (*default[:-3], "query", "key", "head")
    known = _known_lengths(contents, chosen, dict(zip(default, shape, strict=True)))
    for outer in (default[:-2], *_OTHER_ORDERS[len(shape)]):
        lengths = dict(zip(outer, shape, strict=False))
        is_free = not stack or outer[0] == default[0] or (stack.axis is None and len(stack.names) > 1)
        if is_free and all(lengths.get(axis, 1) == length for axis, length in known.items()):
            return (*outer, "query", "key")
    return default


def _known_lengths(contents: Contents, chosen: Chosen, by_default: dict[str, int]) -> dict[str, int]:
    """How many layers, heads and sequences the entries beside the weights speak of."""
    shape, stack, known = chosen.array.shape, chosen.stack, {}
    for axis in ("layer", "head"):
        if stack and stack.axis == axis:
            continue
        for place, values in _numberings(contents, chosen.name, axis, lone=True):
            # Beside an axis of 12, `head: 12` may be its length, and `head: 3` the head of interest.
            is_single = len(values) == 1 and not place.endswith("s")
            is_on_axis = is_single and values[0] <= by_default.get(axis, -1)
            if _are_numbers(values, len(values)) and not is_on_axis:
                known[axis] = len(values)
            break
    for place in beside(chosen.name, "tokens"):
        if len(contents.tokens.get(place, [])) > 1:
            known["batch"] = len(contents.tokens[place])
    for place in beside(chosen.name, "input_ids") + beside(chosen.name, "attention_mask"):
        inputs = contents.arrays.get(place)
        # A square mask may be one of queries by keys.
        if inputs and inputs.shape[1:] == shape[-1:] and inputs.shape != shape[-2:]:
            known["batch"] = inputs.shape[0]
    return known


def _refuse_long_table(contents: Contents, chosen: Chosen) -> None:
    if chosen.array.shape[1] > long_form.MAX_COLUMNS:
        return
    headers = (contents.tokens[p][0] for p in beside(chosen.name, "columns") if p in contents.tokens)
    with reading(contents.label(chosen.name), None):
        rows = chosen.array.take((slice(long_form.SAMPLE),)).tolist()
        if long_form.is_long(names := next(headers, []), rows):
            hint = long_form.hint(records.of_rows(names, rows))
            hint += "; if it is a matrix, give `data: {file: ..., axes: [query, key]}`"
            raise Problem(long_form.MESSAGE, hint=hint)


def find_numbers(
    contents: Contents, chosen: Chosen, axes: tuple[str, ...], axis: str, given: Sequence[int] | None
) -> list[int] | None:
    """The model's numbers for the layers or the heads, in the order of the file."""
    key, label = f"{axis}_numbers", contents.label(chosen.name)
    count = chosen.array.shape[axes.index(axis)] if axis in axes else None
    if given is not None:
        if count is None and len(given) != 1:
            hint = f"its axes are taken to be {', '.join(filter(None, axes))}; `axes` names them"
            raise Problem(f"`{key}` is given, but there is no {axis} axis in {label}", hint=hint)
        if len(given) != (count or 1):
            message = f"`{key}` has a length of {len(given)}, but there are {count} {axis}s in {label}"
            raise Problem(message, hint=f"give a number for each {axis}, in the order of the file")
        if len(set(given)) < len(given):
            raise Problem(f"a number occurs twice in `{key}`")
        return list(given)
    if count is None:
        return _sole_number(contents, chosen.name, axis)
    stack = chosen.stack if axes[0] == axis else None
    if stack and stack.axis:
        contents.assumed.append(f"{numbered(axis, stack.numbers)} from the tensors' names")
        return stack.numbers
    is_part = stack is not None and stack.names == [chosen.name]
    for place, values in _numberings(contents, chosen.name, axis, lone=count == 1):
        if stack and is_part and stack.numbers[0] < len(values):
            values = [values[stack.numbers[0]]]
        if not _are_numbers(values, count):
            raise Problem(
                f"{contents.label(place)} does not number the {count} {axis}s of the weights",
                hint=f"give the model's numbers, as in `data: {{file: ..., {key}: [...]}}`, "
                f"or `axes` if they are not {', '.join(filter(None, axes))}",
            )
        numbers = [int(value) for value in values]
        contents.assumed.append(f'{numbered(axis, numbers)} from "{short(place)}"')
        return numbers
    return stack.numbers if stack else list(range(count))


def _sole_number(contents: Contents, name: str, axis: str) -> list[int] | None:
    """Which layer or head the weights are, if they have no such axis and the file says so."""
    found = numbers_in(name)
    # A bare number may be only the array's place in a list.
    if (match := found.get(axis)) and (axis in words(name) or len(found) > 1):
        contents.assumed.append(f"{axis} {int(match[0])} from the array's name")
        return [int(match[0])]
    for place, values in _numberings(contents, name, axis, lone=True):
        if _are_numbers(values, 1):
            contents.assumed.append(f'{axis} {int(values[0])} from "{short(place)}"')
            return [int(values[0])]
    return None


def _are_numbers(values: list[float], count: int) -> bool:
    return 0 < count == len(values) == len(set(values)) and all(0 <= v < 1e9 and v == int(v) for v in values)


def _numberings(contents: Contents, name: str, axis: str, lone: bool) -> Iterator[tuple[str, list[float]]]:
    """The entries that number layers or heads. With `lone`, also single numbers such as `layer: 5`."""
    singular = (axis, f"{axis}_idx", f"{axis}_index", f"{axis}_id", f"{axis}_number")
    for other in (f"{axis}_numbers", f"{axis}s", f"{axis}_ids", f"{axis}_indices", *singular):
        for place in beside(name, other) + beside(name, f"meta.{other}") + beside(name, f"metadata.{other}"):
            values = _stored_numbers(contents, place, lone and other in singular)
            # Under the less usual names, only a single number is taken.
            is_usual = place in beside(name, other) and other not in singular[1:]
            if values is not None and (is_usual or (lone and _are_numbers(values, 1))):
                yield place, values


def _stored_numbers(contents: Contents, name: str, lone: bool) -> list[float] | None:
    """A list of numbers, also where they are written as text. One that stands alone may be a count."""
    if array := contents.arrays.get(name):
        if not array.is_drawable or len(array.shape) > 1 or not (array.shape or lone):
            return None
        with reading(contents.label(name), None):
            return list(array.take(()).reshape(-1)) if sum(array.shape) <= _MOST_NUMBERS else []
    texts = contents.tokens.get(name, [[]])[0] or contents.texts.get(name, "").replace(",", " ").split()
    if name in contents.texts and not all(text.isdecimal() for text in texts):
        return None
    if not texts or (name in contents.texts and len(texts) == 1 and not lone):
        return None
    found = [re.findall(r"-?\d+", text) for text in texts]
    return [float(digits[0]) if len(digits) == 1 else -1 for digits in found]


def ranges(numbers: Sequence[int]) -> str:
    if len(numbers) > 2 and list(numbers) == list(range(numbers[0], numbers[0] + len(numbers))):
        return f"{numbers[0]} to {numbers[-1]}"
    return ", ".join(map(str, numbers))


def numbered(axis: str, numbers: Sequence[int]) -> str:
    """As in `layer 3` or `heads 0 to 11`."""
    return f"{axis}{'s' * (len(numbers) > 1)} {ranges(numbers)}"
