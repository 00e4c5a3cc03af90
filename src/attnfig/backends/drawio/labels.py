"""Labels as draw.io's HTML, which shows text as it was typed, and their place in a cell."""

from __future__ import annotations

import html
import re

from attnfig.backends.dialect import number
from attnfig.backends.drawio.mathjax import mathjax_tex
from attnfig.backends.drawio.shapes import PIXELS_PER_UNIT, Keys, pixels
from attnfig.scene import Box, Text
from attnfig.text.label import Run
from attnfig.text.measure import Fonts

_TIMES = "Times New Roman"
_FAMILIES = {"serif": _TIMES, "times": _TIMES, "sans": "Helvetica"}
"""draw.io can use only the reader's fonts. Everyone has these, and Times is narrower than our serif."""
_ASCENT, _DESCENT = 0.94, 0.26
"""In ems, how far a browser's line of either font reaches above and below its baseline."""


def label_html(text: Text, fonts: Fonts) -> str:
    lines = []
    for row in text.lines:
        line = "".join(_run(run, fonts) for run in row.line.runs)
        lines.append(f"<b>{line}</b>" if row.line.bold else line)
    joined = "<br>".join(lines)
    if len(lines) > 1:
        leading = (text.lines[-1].baseline - text.lines[0].baseline) / (len(lines) - 1) / text.size
        is_tall = any(row.extent.ascent > _ASCENT or row.extent.descent > _DESCENT for row in text.lines)
        # A browser makes room for tall maths by itself.
        if abs(leading - _ASCENT - _DESCENT) > 0.02 and not is_tall:
            return f'<div style="line-height: {number(leading)}">{joined}</div>'
    return joined


def label_style(text: Text, box: Box, fonts: Fonts) -> Keys:
    """The spacings move the label from where draw.io would put it in the box to where the scene has it."""
    own = line_box(text)
    if text.turned:
        own, box = _upright(own), _upright(box)
    shifts = {
        "left": ("spacingLeft", own.left - box.left),
        "center": ("spacingLeft", 2 * (own.center.x - box.center.x)),
        "right": ("spacingRight", box.right - own.right),
    }
    spacings = (shifts[text.align], ("spacingTop", 2 * (own.center.y - box.center.y)))
    return {
        "html": 1,
        "fontFamily": _family(fonts),
        "fontSize": pixels(text.size),
        "fontColor": text.color.hex,
        "align": text.align,
        **({"horizontal": 0} if text.turned else {}),
        "spacing": 0,
        **{key: whole for key, length in spacings if (whole := round(length * PIXELS_PER_UNIT))},
    }


def line_box(text: Text) -> Box:
    """The room that the lines take in a browser, which is more than their ink."""
    first, last, ink = text.lines[0], text.lines[-1], text.box
    before = first.baseline - max(_ASCENT, first.extent.ascent) * text.size
    after = last.baseline + max(_DESCENT, last.extent.descent) * text.size
    return ink._replace(left=before, right=after) if text.turned else ink._replace(top=before, bottom=after)


def _upright(box: Box) -> Box:
    """As seen by one who reads upwards."""
    return Box(-box.bottom, box.left, -box.top, box.right)


def _family(fonts: Fonts) -> str:
    """Without the signs that mean something in a style or in CSS."""
    return _FAMILIES.get(fonts.generic or "") or re.sub(r"[^\w -]", "", fonts.families[0])


def _run(run: Run, fonts: Fonts) -> str:
    if isinstance(run, str):
        # MathJax looks for \(, $$ and backticks in all text, but never across the edge of an element.
        escaped = re.sub(r"[\\$`]", r"<span>\g<0></span>", html.escape(run, quote=False))
        return re.sub("(?<= ) ", "&nbsp;", escaped)
    formula = html.escape(rf"\({mathjax_tex(run)}\)", quote=False)
    # MathJax matches the x-height of the font round it, and only that of Times gives the measured size.
    return formula if _family(fonts) == _TIMES else f'<span style="font-family: {_TIMES}">{formula}</span>'
