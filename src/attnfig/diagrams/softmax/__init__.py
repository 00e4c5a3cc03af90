"""`softmax`: from scores to probabilities, as a sampler gets them or block by block."""

from __future__ import annotations

from attnfig.diagrams import Kind
from attnfig.diagrams.softmax.chart import Content
from attnfig.diagrams.softmax.model import Softmax
from attnfig.diagrams.softmax.online import online_chart
from attnfig.diagrams.softmax.sampling import sampling_chart
from attnfig.diagrams.worked.inputs import ONE, Inputs, in_range, token_labels
from attnfig.errors import Report


def resolve(spec: Softmax, report: Report) -> Content:
    inputs = Inputs(report)
    inputs.read({"scores": spec.scores})
    inputs.state("length", len(spec.tokens or ()) or None, "there are {} tokens", spec.location_of("tokens"))
    inputs.fit(scores=(ONE, "length"))
    scores, tokens = inputs.given["scores"][0], token_labels(spec.tokens, spec.clean)
    with in_range(spec.location_of("scores")):
        if spec.block:
            return online_chart(spec, spec.block, scores, tokens)
        return sampling_chart(spec, scores, tokens, report)


KIND = Kind(Softmax, resolve, lambda content: content.chart, lambda content: content.tables)
