"""Either view of the lines, with its legends and its small print."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

from attnfig.diagrams.lines.arcs import arcs
from attnfig.diagrams.lines.columns import columns
from attnfig.diagrams.lines.parts import head_name, pen, query_name, weighted
from attnfig.diagrams.lines.resolve import INVISIBLE, Content, WeightedLine
from attnfig.diagrams.weights.maps import distinct_names
from attnfig.layout.context import Context
from attnfig.layout.frame import Frame, extent
from attnfig.layout.guides.legend import Legend, line_entry
from attnfig.layout.guides.small_print import SmallPrint, sentence
from attnfig.text.label import literal

_MOST_STEPS = 24


class LinesElement(NamedTuple):
    content: Content

    def layout(self, context: Context) -> Frame:
        spec, maps, links, full_weight = self.content
        base, n_heads = spec.index_base, len(maps.maps)
        frame, thinning = (arcs if spec.view == "arcs" else columns)(self.content, context)
        remarks, heads, style = maps.heading(base), [], pen(0, self.content, context)
        if n_heads > 1:
            pens = [pen(n, self.content, context) for n in range(n_heads)]
            if len(set(pens)) < n_heads:
                message = "this theme has too few line styles to tell these heads apart"
                context.report.warn(message, spec.location_of("head"))
            names = distinct_names(maps.maps, base)
            heads = [line_entry(literal(name), pens[n], ["lines"]) for n, name in enumerate(names)]
            # What all the heads have in common is said once.
            phrases = maps.maps[0].name(base).split(", ")
            remarks = sentence(phrase for phrase in phrases if phrase not in names[0].split(", "))
            style = style._replace(name="sample", stroke=context.theme.ink)
        weights = {share: f"{full_weight * share:.2g}" for share in (0.25, 0.5, 1)}
        weights[0.25] = f"weight {weights[0.25]}"
        looks = {text: weighted(style, share, self.content, context) for share, text in weights.items()}
        samples = [
            line_entry(literal(text), one, ["lines"], opacity) for text, (one, opacity) in looks.items()
        ]
        remarks += maps.remarks
        remarks += [f"No line under {spec.min_weight:g}."] if spec.min_weight > 0 else []
        if spec.top_k:
            strongest = "strongest key" if spec.top_k == 1 else f"{spec.top_k} strongest keys"
            least = f"{INVISIBLE * full_weight:.2g}"
            remarks.append(f"Each query's {strongest}, from {least}.")
        guides = Legend(heads), Legend(samples), SmallPrint(remarks + thinning)
        return replace(frame, floor=extent([frame]).bottom, guides=guides, order=_order(links, n_heads))


def _order(links: list[WeightedLine], n_heads: int) -> tuple[tuple[str, ...], ...]:
    """The tokens alone, and then the lines head by head, or those of one head query by query."""
    names = [head_name(link.head) if n_heads > 1 else query_name(link.query) for link in links]
    names = list(dict.fromkeys(names))
    size = math.ceil(len(names) / _MOST_STEPS) or 1
    first, *rest = [tuple(names[start : start + size]) for start in range(0, len(names), size)] or [()]
    return (), ("lines", *first), *rest
