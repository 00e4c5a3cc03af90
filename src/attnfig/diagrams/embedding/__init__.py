"""`embedding`: from text to the vectors that a Transformer reads, and from a vector back to a token."""

from __future__ import annotations

from attnfig.diagrams.embedding.model import Embedding
from attnfig.diagrams.embedding.parts import Sections
from attnfig.diagrams.embedding.vocabulary import read_sentences
from attnfig.diagrams.worked import Content, may_shade, worked_kind
from attnfig.diagrams.worked.inputs import Inputs, in_range
from attnfig.errors import Problem, Report
from attnfig.layout.elements.sheet.terms import Sheet
from attnfig.text.label import parse_label


def resolve(spec: Embedding, report: Report) -> Content:
    inputs = Inputs(report, spec.seed)
    inputs.read({"E": spec.E, "P": spec.P, "vector": spec.vector})
    with in_range(spec.mark):
        parts = Sections(spec, read_sentences(spec, inputs), inputs)
        made = {"tokens": parts.tokens(), "lookup": parts.lookup(), "positions": parts.positions()}
        made["batch"] = parts.batch() if len(spec.sentences) > 1 else None
        made["unembed"] = parts.unembed() if spec.unembed or spec.vector or "unembed" in spec.show else None
    for name in spec.show:
        if made[name] is None:
            hint = "give several sentences" if name == "batch" else "choose an encoding other than none"
            raise Problem(f'there is no "{name}" to show', spec.location_of("show"), hint)
    shown = {name: section for name, section in made.items() if section and name in (spec.show or made)}
    remarks = inputs.remarks() if spec.view != "shapes" and list(shown) != ["tokens"] else []
    if "unembed" in shown and not spec.vector:
        stand_in = "The last row of $X$ stands in for $h$."
        remarks.append(parse_label(stand_in))
    sections = [section._replace(heading=section.heading * (len(shown) > 1)) for section in shown.values()]
    sheet = Sheet(sections, spec.view, spec.decimals, remarks, may_shade=may_shade(spec, inputs))
    return Content(sheet, parts.matrices)


KIND = worked_kind(Embedding, resolve)
