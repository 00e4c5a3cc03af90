"""Finds the array that holds the weights, what its axes are, and how its layers and heads are numbered."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attnfig.data.contents import Contents, beside, last_part, words
from attnfig.data.generated import Generation
from attnfig.data.readers import long_form, records
from attnfig.data.readers.base import Array, check_held, check_sides, is_transposed, reading, short
from attnfig.data.stacks import ATTENTION_WORDS, Stack, numbers_in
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
_ATTENTION = {*ATTENTION_WORDS, "alignment"}
_OTHER = {"mask", "masks", "ids", "hidden", "logits", "embeddings", "offsets", "offset", "past", "pooler"}
_BESIDE_A_ROW = {*_OTHER, "tokens", "layers", "heads"}
_GENERATED = {"sequences", "scores", "beam"}
"""What else `generate()` returns."""


class Chosen(NamedTuple):
    name: str
    array: Array
    stack: Stack | None
    generation: Generation | None = None


def top_names(contents: Contents) -> list[str]:
    """The arrays and stacks, without those that are part of a stack."""
    parts = {part for name, stack in contents.stacks.items() for part in stack.names if part != name}
    for steps in contents.steps.values():
        parts.update(
            part for step in steps for layer in step.names for part in (layer, layer.rpartition(".")[0])
        )
    return [name for name in {**contents.steps, **contents.stacks, **contents.arrays} if name not in parts]


def choose(contents: Contents, name: str | None, n_axes: int) -> Chosen:
    """`n_axes` is the least number of axes that the weights can have."""
    if name is None:
        name = _find(contents, n_axes)
    if name in contents.steps:
        with reading(contents.label(name), None):
            generation = Generation(contents, name)
        return Chosen(name, generation.stack.array(), generation.stack, generation)
    if name not in contents.arrays and name not in contents.stacks:
        contents.refuse_skipped(name)
        options = [short(option) for option in top_names(contents) if option]
        hint = choices_hint(name, options, "arrays") if options else "its array has no name; remove `array`"
        what = f'"{name}" in {contents.name} is text' if name in contents.tokens else None
        raise Problem(what or f'{contents.name} has no array "{name}"', hint=hint)
    stack = contents.stacks.get(name)
    if stack is None:
        return Chosen(name, contents.arrays[name], None)
    for unread in contents.skipped:
        if name not in contents.arrays and re.sub(r"\d+", "", unread) == re.sub(r"\d+", "", stack.names[0]):
            contents.refuse_skipped(unread)  # The stack would lack a layer.
    if not stack.is_even:
        first = stack.members[0].shape
        other = next(i for i, member in enumerate(stack.members) if member.shape != first)
        raise Problem(
            f'the tensors of {contents.label(name)} differ in shape: "{short(stack.names[0])}" is '
            f'{list(first)} and "{short(stack.names[other])}" is {list(stack.members[other].shape)}',
            hint=f"choose one, as in `data: {{file: ..., array: {short(stack.names[0])}}}`",
        )
    return Chosen(name, stack.array(), stack)


def _find(contents: Contents, n_axes: int) -> str:
    every = top_names(contents)
    names = [n for n in every if _is_stacked(contents, n) or len(contents.arrays[n].shape) >= n_axes]
    rows = [name for name in every if name not in names and len(contents.arrays[name].shape) == 1]
    if (
        "sequences" in names
        and "int" in getattr(contents.arrays.get("sequences"), "dtype", "")
        and _are_all(names, _OTHER | _GENERATED)
    ):
        hint = 'load the model with attn_implementation="eager", and generate with output_attentions=True'
        raise Problem(f"there are sequences in {contents.name}, but no attention", hint=hint)
    # Several rows may be the columns of a table, so a name does not pick one of them.
    lone = [name for name in rows if not words(name) & _BESIDE_A_ROW]
    is_only_row = len(lone) == 1 and not contents.skipped and _are_all(names, _OTHER)
    if is_only_row and (not names or _is_called_attention(lone[0])):
        contents.assumed += [f'the array "{short(lone[0])}"'] * (len(every) > 1)
        return lone[0]
    if not any(map(_is_called_attention, names)):
        # A table of the strongest edges is often saved beside the matrix.
        has_matrix = any(not words(name) & _OTHER for name in names)
        for name in filter(_is_called_attention, contents.skipped):
            if not (has_matrix and contents.skipped[name].reason == long_form.MESSAGE):
                contents.refuse_skipped(name)
    if not names:
        contents.refuse_any_skipped(None)
        cells = [name for name in every if "." in name and not contents.arrays[name].shape]
        remedy = None
        if len(cells) > max(3, len(rows)):
            # pandas writes {column: {row: x}} and {row: {column: x}} alike, so the queries cannot be told.
            remedy = 'each number has a name of its own; from pandas, save it with to_json(orient="split")'
        elif rows:
            remedy = f"for a single row of weights, give `data: {{file: ..., array: {short(rows[0])}}}`"
            remedy += "; the rows of a matrix go in one list" * (len(rows) > 1)
        elif contents.tokens or contents.texts:
            remedy = "it holds only text; numbers must not be in quotes"
        raise Problem(f"there is no matrix of numbers in {contents.name}", hint=remedy)
    if "attention" in names and stated_axes(contents, "attention"):
        return "attention"
    if len(names) == 1 and not contents.skipped and not words(names[0]) & _OTHER:
        return names[0]
    likely = [name for name in names if len(names) == 1 or not words(name) & _OTHER]
    if len(likely) > 1:
        # A stack may be the weights whatever its name, so a name cannot win against one.
        likely = [
            name for name in likely if words(name) & _ATTENTION or _is_stacked(contents, name)
        ] or likely
        likely = [name for name in likely if _is_drawable(contents, name)] or likely
        likely = [name for name in likely if _is_foremost(contents, name)] or likely
    if len(likely) != 1:
        shown = [short(name) for name in likely or names]
        choices = choices_hint("", shown, "arrays")
        hint = f"choose one, as in `data: {{file: ..., array: {shown[0]}}}`; {choices}"
        message = f"there are {len(shown)} arrays in {contents.name} that could be the weights"
        raise Problem(message, hint=hint)
    contents.assumed.append(f'the array "{short(likely[0])}"')
    return likely[0]


def _is_called_attention(name: str) -> bool:
    return bool(words(name) & _ATTENTION) and not words(name) & _OTHER


def _is_drawable(contents: Contents, name: str) -> bool:
    return name in contents.steps or (contents.arrays.get(name) or contents.stacks[name].array()).is_drawable


def _is_stacked(contents: Contents, name: str) -> bool:
    return name in contents.stacks or name in contents.steps


def _is_foremost(contents: Contents, name: str) -> bool:
    """Whether it is the attention among all that TransformerLens caches, or that `generate()` returns."""
    last = last_part(name)
    return last == "hook_pattern" or (name in contents.steps and last in ("attentions", "cross_attentions"))


def _are_all(names: list[str], known: set[str]) -> bool:
    return all(words(name) & known for name in names)


def stated_axes(contents: Contents, name: str) -> list[str] | None:
    for place in beside(name, "axes"):
        if place in contents.tokens:
            return contents.tokens[place][0]
        if place in contents.texts:
            return re.findall(r"\w+", contents.texts[place])
    return None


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
    stated = given if given is not None else stated_axes(contents, chosen.name)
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
        contents.assumed.append(f"{axis}{'s' * (count > 1)} {ranges(stack.numbers)} from the tensors' names")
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
        contents.assumed.append(f'{axis}{"s" * (count > 1)} {ranges(numbers)} from "{short(place)}"')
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
