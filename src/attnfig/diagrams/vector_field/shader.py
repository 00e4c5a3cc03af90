"""The format `glsl`: the field as a function for the Field Play viewer, in GLSL ES 1.00.

Only numbers go from the spec into the source.
"""

from __future__ import annotations

from attnfig.compute.field import Array, Attention, Relu
from attnfig.diagrams.vector_field.resolve import Content


def glsl(content: Content) -> str:
    field = content.field
    formula, body = _relu(field) if isinstance(field, Relu) else _attention(field)
    (left, right), (bottom, top) = content.extent
    lines = [
        f"// {formula}",
        f"// The figure shows x from {left:g} to {right:g} and y from {bottom:g} to {top:g}.",
        "vec2 get_velocity(vec2 p) {",
        *(f"  {line}" for line in body),
        "}",
    ]
    return "\n".join(lines) + "\n"


def _relu(field: Relu) -> tuple[str, list[str]]:
    first, second = (f"max(dot({_vec2(row)}, p), 0.0)" for row in field.matrix)
    return "v(p) = max(M p, 0) - p", [f"float x = {first};", f"float y = {second};", "return vec2(x, y) - p;"]


def _attention(field: Attention) -> tuple[str, list[str]]:
    numbers = range(1, len(field.keys) + 1)
    body = [f"float s{n} = dot(p, {_vec2(key)});" for n, key in zip(numbers, field.keys, strict=True)]
    body += ["float top = s1;", *(f"top = max(top, s{n});" for n in numbers[1:])]
    if field.temperature:
        body.insert(0, f"float temperature = {_float(field.temperature)};")
        body += [f"float w{n} = exp((s{n} - top) / temperature);" for n in numbers]
    else:
        body += [f"float w{n} = step(top, s{n});" for n in numbers]
    body.append("vec2 sum = vec2(0.0, 0.0);")
    body += [f"sum += w{n} * {_vec2(value)};" for n, value in zip(numbers, field.values, strict=True)]
    body.append(f"return sum / ({' + '.join(f'w{n}' for n in numbers)}) - p;")
    weights = "softmax_i(p . M f_i / temperature)" if field.temperature else "hardmax_i(p . M f_i)"
    return f"v(p) = sum_i {weights} value_i - p, with M f_i multiplied out", body


def _vec2(pair: Array) -> str:
    return f"vec2({_float(pair[0])}, {_float(pair[1])})"


def _float(value: float) -> str:
    """With a point, since GLSL ES does not turn integers into floats, and not too small for 32 bits."""
    digits, e, power = f"{value if abs(value) > 1e-37 else 0:.9g}".partition("e")
    return digits + ".0" * ("." not in digits) + e + power
