"""Validates a spec, and puts each of pydantic's errors at its line, in the spec's own terms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar, get_args

from pydantic import ValidationError

from attnfig.errors import Diagnostic, Mark, Problem, Report, Stopped, choices_hint, closest
from attnfig.spec.common import Figure, Model
from attnfig.spec.forms import OnDemand
from attnfig.spec.nodes import Mapping, Scalar, Sequence, copied, is_unquoted, mark_of

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

F = TypeVar("F", bound=Figure)
Location = tuple[int | str, ...]

_MOST_ROUNDS = 4
_SYNONYMS = {
    **dict.fromkeys(("cmap", "colormap", "vmin", "vmax"), "color_scale"),
    "color": "fill",
    "colour": "fill",
    "label": "text",
    "name": "id",
    "row": "stack",
    "box": "block",
}
_MISPLACED = {
    "for": "it repeats a mapping that stands in a list",
    **dict.fromkeys(("colspan", "rowspan"), "it goes on an item of a grid, which may be a whole figure"),
    "with": 'it goes beside "use"',
    "align": "it goes on an item: a row inside a stack, or an item of a grid",
}
_EXPECTED = {
    "list_type": ("a list", "write [a, b], or one item to a line after a hyphen"),
    "dict_type": ("a mapping", "write {key: value}, or one key to a line"),
    "model_type": ("a mapping", "write {key: value}, or one key to a line"),
}


def validate(model: type[F], spec: Mapping, report: Report) -> F:
    """The spec as a model. After errors it is what remains without the faulty keys, if that is a figure
    with the same parts, so that wrong ids are reported in the same run.
    """
    for round_ in range(_MOST_ROUNDS):
        try:
            return model.model_validate(spec)
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
        # `null` is text where text is expected. Anywhere else it leaves the key unset.
        nulls = [e for e in errors if is_unquoted(e["input"], "null", "~") and _is_setting(e)]
        if not nulls and not (round_ and report.n_errors and all(e["type"] == "missing" for e in errors)):
            for error in errors:
                report.add(_diagnostic(error, model, spec))
            if any(_changes_parts(error, model) for error in errors):
                break
        spec = copied(spec)
        for error in reversed(nulls or errors):
            _discard(spec, error)
    raise Stopped


def _is_setting(error: ErrorDetails) -> bool:
    return error["type"] != "extra_forbidden" and isinstance(error["loc"][-1], str)


def _changes_parts(error: ErrorDetails, model: type[Figure]) -> bool:
    keys = [step for step in error["loc"] if isinstance(step, str)]
    if not keys or (keys[1:] and f"{keys[0]}.*" in model.defines_parts):
        return True
    if error["type"] == "extra_forbidden":
        return closest(keys[-1], _model_at(model, error["loc"][:-1]).keys()) in model.defines_parts
    return keys[-1] in model.defines_parts


def _discard(spec: Mapping, error: ErrorDetails) -> None:
    """Takes out the faulty key. A faulty label gives way to a harmless one, so that its part stays."""
    location = error["loc"][:-1] if error["type"] == "missing" else error["loc"]
    trail = _trail(spec, location)
    if len(trail) < 2:
        return
    parent, step = trail[-2], location[len(trail) - 2]
    if step in ("text", "block", "op", "label") and not is_unquoted(trail[-1], "null", "~"):
        parent[step] = Scalar("?")
    elif isinstance(parent, Mapping) or isinstance(trail[-1], Mapping):
        del parent[step]
    else:
        _discard(spec, {**error, "type": "value_error", "loc": location[: len(trail) - 2]})


def _trail(spec: Mapping, location: Location) -> list[Any]:
    """The values on the way to a location, as far as the spec has them."""
    trail: list[Any] = [spec]
    for step in location:
        node = trail[-1]
        in_list = isinstance(node, Sequence) and isinstance(step, int) and step < len(node)
        if not (in_list or (isinstance(node, Mapping) and step in node)):
            break
        trail.append(node[step])
    return trail


def _mark(spec: Mapping, location: Location) -> Mark | None:
    return next((mark for node in reversed(_trail(spec, location)) if (mark := mark_of(node))), None)


def _model_at(model: type[Model], location: Location) -> type[Model]:
    for step in location:
        for name, field in model.model_fields.items():
            if step == (field.alias or name):
                model = _model_in(field.rebuild_annotation()) or model
                break
    return model


def _model_in(annotation: Any) -> type[Model] | None:
    if isinstance(annotation, OnDemand):
        annotation = annotation.model
    if not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, Model):
        return annotation
    return next((found for part in get_args(annotation) if (found := _model_in(part))), None)


def _diagnostic(error: ErrorDetails, model: type[Model], spec: Mapping) -> Diagnostic:
    location, kind = error["loc"], error["type"]
    context = error.get("ctx", {})
    mark = _mark(spec, location)
    key = next((step for step in reversed(location) if isinstance(step, str)), "the spec")
    if isinstance(problem := context.get("error"), Problem):
        diagnostic = problem.diagnostic
        message = diagnostic.message.replace("allowed here", f'a value of "{key}"')
        if not (diagnostic.mark or mark) and location:
            # A key in angle brackets is not one that the user typed.
            typed_keys = (str(step) for step in location if not str(step).startswith("<"))
            message = f"{'.'.join(typed_keys)}: {message}"
        return diagnostic._replace(message=message, mark=diagnostic.mark or mark)
    if kind == "extra_forbidden":
        parent = _trail(spec, location[:-1])[-1]
        keys = _model_at(model, location[:-1]).keys()
        guess = _SYNONYMS[key] if _SYNONYMS.get(key) in keys else closest(key, keys)
        # A key that is there already was hardly meant, unless this one is a mere slip of it.
        if guess and isinstance(parent, dict) and guess in parent and abs(len(guess) - len(key)) > 1:
            guess = None
        hint = f'did you mean "{guess}"?' if guess else choices_hint("", keys, "keys")
        hint = _MISPLACED.get(key, hint)
        if ":" in key:
            hint = "put a space after the colon"
        typed = parent.key(key) if isinstance(parent, Mapping) else None
        return Diagnostic(f'unknown key "{key}"', mark_of(typed) or mark, hint)
    if kind == "missing":
        return Diagnostic(f'"{key}" is missing', mark, f"add {key}: and its value")
    if kind in _EXPECTED:
        expected, hint = _EXPECTED[kind]
        subject = f'each item of "{key}"' if isinstance(location[-1], int) else f'"{key}"'
        return Diagnostic(f"{subject} must be {expected}", mark, hint)
    if kind == "too_short":
        return Diagnostic(f'"{key}" is empty', mark, "give it at least one item")
    if kind == "too_long":
        return Diagnostic(f'"{key}" is over the limit of {context["max_length"]:,} items', mark)
    return Diagnostic(f'"{key}": {error["msg"]}', mark)
