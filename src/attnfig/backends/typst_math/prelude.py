"""The Typst code that formulas rely on: rules to state once, and helpers to define when they are used."""

import re

from attnfig.backends.typst_syntax import version_check

_NARROW, _WIDE = "()[]|∣/⋅", "+−=<>×∗∈≠≤≥∼⊤"

PADDED = frozenset(_NARROW + _WIDE + "′")
"""The signs to which `SETUP` gives their TeX width in scripts. Typst's `stretch` no longer sees them."""

_PATTERN = (_NARROW + _WIDE).replace("[]", r"\\[\\]")

SETUP: tuple[str, ...] = (
    "set math.lr(size: 1em)",
    "set math.accent(size: 0%)",
    "set math.accent(dotless: false) if sys.version >= version(0, 14)",
    'show math.op: set text(font: "New Computer Modern") if sys.version >= version(0, 14)',
    f'let padded-signs = regex("[{_PATTERN}′]")',
    f"""show math.equation: formula => {{
  // TeX's fonts for scripts give signs more room. The tracking marks a sign as done.
  show padded-signs: sign => context {{
    let shrink = 1 - 1em.to-absolute() / text.size
    if shrink < 0.1 or text.tracking != 0pt {{ return sign }}
    let room = shrink * shrink * if sign.text in "{_NARROW}" {{ 0.33em }} else {{ 0.61em }}
    if sign.text == "′" {{ room = -0.04em }}
    h(room) + text(tracking: 0.001pt, sign) + h(room)
  }}
  formula
}}""",
)
"""Rules to state once. As in TeX, brackets and accents grow only when asked to."""

_DEFINITIONS = (
    # One atom, beside which the spaces of the source do not count.
    # Before 0.15 a class applies to all that is inside it, where signs then lose their spaces and sizes.
    """let unit(body) = if sys.version >= version(0, 15) { math.class("normal", h(0pt) + body) } else {
  math.attach(h(0pt) + body)
}""",
    "let colored(body, hex) = unit(text(fill: rgb(hex), body))",
    # 0 at full size, 1 in a script and 2 in a script's script.
    "let script-depth() = int(calc.round((1 - 1em.to-absolute() / text.size) * 4))",
    # An equation of its own, at the size of what surrounds it.
    """let same-size(body) = text(top-edge: "bounds", bottom-edge: "bounds", math.equation(
  (math.inline, math.script, math.sscript).at(script-depth())(body),
))""",
    # Typst stretches a sign in steps, so scale the nearest to the very width.
    """let fitted(sign, width) = {
  let glyph = box(same-size(math.stretch(sign, size: 0.9 * width)))
  let size = measure(glyph)
  box(width: width, height: size.height, std.scale(x: width / size.width * 100%, reflow: true, glyph))
}""",
    # Before 0.15 a box stands on its bottom edge. This lowers it to the baseline of its body.
    """let drop(body, inset) = if sys.version >= version(0, 15) { 0pt } else {
  let sides = if type(inset) == length { (y: inset) } else { inset }
  let below = sides.at("bottom", default: sides.at("y", default: 0pt))
  measure(box(height: 5000pt) + body).height - 5000pt + below
}""",
    # Left to itself, a box is no higher than its container.
    """let inbox(body, inset: 0pt, baseline: 0pt, ..args) = unit(context {
  let body = same-size(body)
  let height = measure(box(inset: inset, body)).height
  box(..args, inset: inset, height: height, baseline: baseline + drop(body, inset), body)
})""",
    # Typst 0.13 takes the dot from a bare i or j under an accent.
    "let keepdot(body) = if sys.version >= version(0, 14) { body } else { unit(body) }",
    'let any-letter = regex(".")',
    """let txt(body, font: fonts, ..style) = unit(context {
  // With `covers`, the maths font still decides how far scripts shrink.
  let faces = font.map(name => (name: name, covers: any-letter))
  set text(font: (..faces, "New Computer Modern Math"), ..style)
  set text(bottom-edge: "baseline") if sys.version < version(0, 14)
  // In scripts, TeX has wider cuts of Computer Modern.
  let depth = if font.first() == "New Computer Modern" { script-depth() } else { 0 }
  if depth == 0 { body }
  else if style.named() != (:) { text(tracking: 0.08em * depth, body) + h(0.08em * depth) }
  else { text(font: ("New Computer Modern Math", ..font), script: "math", features: (ssty: depth), body) }
})""",
    'let rm = txt.with(font: ("New Computer Modern",))',
    # Upright and slanted letters in the font of the label. The tracking keeps `SETUP` from padding a bracket.
    """let up(body, ..style) = unit({
  set text(bottom-edge: "baseline") if sys.version < version(0, 14)
  let faces = fonts.map(name => (name: name, covers: any-letter))
  text(font: (..faces, "New Computer Modern Math"), tracking: 0.001pt, ..style, body)
})""",
    'let sl = up.with(style: "italic")',
    """let scr(body) = if sys.version >= version(0, 14) { math.scr(body) } else {
  text(stylistic-set: 1, inbox(math.cal(body)))
}""",
    "let sf(body) = unit(math.sans(body))",
    """let tt(body) = unit({
  show regex("[[:punct:] ]"): sign => box(width: 0.525em, align(center, text(tracking: 0.001pt, sign)))
  math.mono(body)
})""",
    # Typst drops a subscript further than TeX does. These two take that back where it would show.
    "let lift(script) = inbox(script, baseline: -0.16em)",
    "let subscript(base, script) = inbox(math.attach(base, b: lift(script)), inset: (bottom: -0.1em))",
    # Before 0.15 only a sign of a bracket's class grows.
    """let tall(sign, size) = {
  let grown = math.inline(math.lr(sign, size: size + 0.01em))
  if sys.version >= version(0, 15) { math.class("normal", grown) } else { unit(math.class("opening", grown)) }
}""",
    # Before 0.15 Typst's empty set is the narrow one, and the round one is its sign for a diameter.
    "let emptyset = if sys.version >= version(0, 15) { sym.emptyset.zero } else { sym.emptyset }",
    "let varnothing = if sys.version >= version(0, 15) { sym.emptyset } else { sym.diameter }",
    'let Vert = math.class("normal", sym.parallel)',
    "let intercal = inbox($⊺$.body, baseline: 0.22em, inset: (x: -0.11em))",
    'let ldots = math.class("normal", $. thin . thin .$.body)',
    'let cdots = math.class("normal", $dot thin dot thin dot$.body)',
    """let dotted(width, ..spots) = unit(math.inline(box(width: width, height: 0.9em, {
  set text(top-edge: "baseline", bottom-edge: "baseline")
  for (x, y) in spots.pos() { place(bottom + left, dx: x * 1em, dy: -y * 1em)[.] }
})))""",
    "let vdots = dotted(0.278em, (0, 0), (0, 0.4), (0, 0.8))",
    "let ddots = dotted(1.167em, (0.056, 0.7), (0.444, 0.4), (0.833, 0.1))",
    "let strut(height, depth) = unit(box(height: height + depth, baseline: depth))",
    """let cells(..rows, pitch: 1.2em, style: math.inline) = math.inline(math.mat(
  delim: none, row-gap: 0em, column-gap: 1em, ..rows.named(),
  ..rows.pos().map(row => row.map(cell => style(cell + h(0pt) + strut(0.7 * pitch, 0.3 * pitch)))),
))""",
    """let boxed(body) = unit(math.inline(context {
  inbox(math.display(body), inset: 0.34em, outset: -0.02em, stroke: 0.04em + text.fill)
}))""",
    """let spanned(body, sign, side, least: 1em, room: 0.37em) = unit(context {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  let body = same-size(body)
  let size = measure(box(body))
  let width = calc.max(size.width, least.to-absolute())
  let (inset, dy) = if side == top { ((top: room), -0.53em) } else { ((bottom: room), 0.53em) }
  let mark = place(side, dy: dy, fitted(sign, width))
  let marked = align(center, box(body)) + mark
  box(width: width, height: size.height + room, inset: inset, baseline: drop(body, inset), marked)
})""",
    """let braced(body, side) = math.limits(math.inline(spanned(
  math.display(body), if side == top { sym.brace.t } else { sym.brace.b }, side, least: 1.8em, room: 0.68em,
)))""",
    """let xarrow(sign, above, below) = math.class("relation", math.attach(math.limits(unit(context {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  let widths = (above, below).map(label => measure(math.equation(math.script([#label]))).width)
  let width = calc.max(calc.max(..widths) + 0.64em.to-absolute(), 1em.to-absolute())
  box(width: width, height: 0.367em, place(horizon, dy: -0.067em, fitted(sign, width)))
})), t: above, b: below))""",
)

HELPERS = {
    **{definition.replace("(", " ").split()[1]: definition for definition in _DEFINITIONS},
    # Older versions cannot draw these at all.
    "circled-s": version_check((0, 15), "the circled S in this figure"),
    "outer-rules": version_check((0, 14), "the rule around an array in this figure"),
}
"""Each helper's definition by its name, after those that it calls."""


def called_by(name: str) -> list[str]:
    """The other helpers that a helper's definition names. A name after a dot is one of Typst's own."""
    words = re.findall(r"\.?[\w-]+", HELPERS[name])
    return [other for other in HELPERS if other in words and other != name]
