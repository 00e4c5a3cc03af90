"""Joins the matrices that `show` leaves standing alone, by arrows that name the steps between them."""

from __future__ import annotations

from typing import NamedTuple

from attnfig.diagrams.steps.layer import Layer, Step
from attnfig.layout.elements.sheet.terms import Block, Equation, Section, Sign, Words, arrow
from attnfig.text.label import parse_label

_MOST_WORDS = 5


class _Derivation(NamedTuple):
    source: str
    words: list[str]
    stage: str
    """What stands for the words on an arrow that would have too many."""


def linked(sections: list[Section], layer: Layer) -> list[Section]:
    """An equation that starts from nowhere starts from its nearest drawn source, if either is alone."""
    links = _links(layer)
    equations = [equation for section in sections for equation in section.equations]
    drawn = {term.id for equation in equations for term in equation if isinstance(term, Block)}
    alone = drawn - {term.id for e in equations if len(e) > 1 for term in e if isinstance(term, Block)}
    results = {term.id for equation in equations for term in equation[1:] if isinstance(term, Block)}
    used: set[str] = set()

    def joined(equation: Equation) -> Equation:
        assert not isinstance(equation[0], Sign)
        id = start = equation[0].id.removesuffix(" name")
        way: list[_Derivation] = []
        while id in links and start not in results and not (way and id in drawn):
            way.insert(0, links[id])
            id = links[id].source
        if not way or id not in drawn or not alone & {id, start}:
            return equation
        used.add(id)
        results.add(start)
        words = [word for link in way for word in link.words]
        if len(words) > _MOST_WORDS:
            words = [*dict.fromkeys(link.stage for link in way)]
        return [layer.blocks[id], arrow(*words), *equation]

    def projected(equation: Equation) -> Equation:
        """An input that no arrow leaves yet, such as the memory, points to the names of what it gives."""
        first = equation[0]
        if not isinstance(first, Block) or first.id not in alone - used or len(drawn) == 1:
            return equation
        names = [step.result.label().source for step in layer.projections if step.left.id == first.id]
        if not names:
            return equation
        used.add(first.id)
        return [first, arrow("project"), Words(f"{first.id} projected", parse_label(", ".join(names)))]

    for change in (joined, projected):
        sections = [section._replace(equations=[*map(change, section.equations)]) for section in sections]
    return sections


def _links(layer: Layer) -> dict[str, _Derivation]:
    """By the id of a result."""
    links: dict[str, _Derivation] = {}

    def add(steps: list[Step], stage: str) -> None:
        links.update({step.result.id: _Derivation(step.left.id, step.said(), stage) for step in steps})

    add(layer.start, "normalize")
    add([*layer.projections, *layer.rotations], "attention")
    queries = layer.attended("Q").id
    for steps in layer.heads:
        add(steps, "attention")
        if len(layer.heads) > 1:
            share = steps[0].left
            links[share.id] = _Derivation(queries, [f"take {share.label().source}"], "attention")
    if len(layer.heads) > 1:
        links["concat"] = _Derivation(queries, ["attend in each head", "concatenate"], "attention")
    add(layer.output, "attention")
    for stage in layer.rest:
        add(stage.steps, stage.summary)
    return links
