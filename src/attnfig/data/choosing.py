"""Finds the array that holds the weights, among all that a file holds."""

from __future__ import annotations

import re
from typing import NamedTuple

from attnfig.data.contents import Contents, last_part, words
from attnfig.data.generated import Generation
from attnfig.data.readers import long_form
from attnfig.data.readers.base import Array, reading, short
from attnfig.data.stacks import ATTENTION_WORDS, Stack
from attnfig.errors import Problem, choices_hint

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
    if "attention" in names and contents.stated_axes("attention"):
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
