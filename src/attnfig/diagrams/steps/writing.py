"""Writes a layer's steps as equations. A step whose result is hidden becomes a word on the next arrow."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from attnfig.diagrams.steps.layer import EACH_TIMES, Layer, Step
from attnfig.diagrams.steps.links import linked
from attnfig.diagrams.steps.model import Steps
from attnfig.diagrams.worked import MOST_TERMS
from attnfig.errors import Problem, choices_hint
from attnfig.layout.elements.sheet import terms
from attnfig.layout.elements.sheet.terms import Block, Equation, Section, Sign, Term, Tint, Words, arrow
from attnfig.spec.nodes import mark_of
from attnfig.text.label import literal

_BETWEEN = {"scores", "scaled", "masked"}
_TRACE = "trace"


def sections_of(spec: Steps, layer: Layer, heads: list[int]) -> list[Section]:
    writer = _Writer(_shown(spec, layer))
    sections = writer.section(Section("Normalize first", []), layer.start)
    trace: list[Section] = []
    if any(writer.shows(block) for s in layer.projections for block in (s.left, *(b for _, b in s.operands))):
        equations = [equation for step in layer.projections for equation in writer.equations([step])]
        compact = None if _is_parted(equations, spec) else _at_once(equations)
        sections.append(Section("Projections", equations, compact))
    groups = [(Section("Rotate each query and key by its position", []), layer.rotations)]
    groups += ((_start_of_head(spec, n, heads), layer.heads[n]) for n in heads)
    groups.append((Section("Output projection", []), layer.output))
    groups += ((Section(stage.heading, []), stage.steps) for stage in layer.rest)
    for section, steps in groups:
        sections += writer.section(section, steps)
        if spec.n_heads == 1 and steps is layer.heads[0] and writer.shown & {_TRACE, steps[-1].result.id}:
            sections += (trace := _trace(spec, layer.plan.focus, steps[-1]))
    if _TRACE in writer.shown and not trace:
        hint = "it needs one head, a focus that sees a key, and a view other than shapes"
        raise Problem('there is no "trace" to show', spec.location_of("show"), hint)
    sections = _without_repeats(linked(sections, layer))
    drawn = {_stem(id) for section in sections for equation in section.equations for id in map(_id, equation)}
    if spec.show and (left := [block for id, block in layer.blocks.items() if id in writer.shown - drawn]):
        sections.insert(0, Section("", [[block] for block in left]))
    is_bare = len(sections) == 1 or not (layer.projections or layer.rotations or layer.output or layer.rest)
    if is_bare and not (trace and len(sections) == 1):
        sections[0] = sections[0]._replace(heading="")
    return _in_lanes(sections)


def _start_of_head(spec: Steps, head: int, drawn: list[int]) -> Section:
    if spec.n_heads == 1:
        return Section("Attention", [])
    heading = "Each head attends with its own columns of $Q$, $K$ and $V$"
    if spec.group_size > 1:
        who = "all heads" if spec.group_size == spec.n_heads else f"groups of {spec.group_size} heads"
        heading = f"Each head has its own queries, and {who} share keys and values"
    return Section(heading, [], lane=f"Head {head + spec.index_base}", is_after_gap=head - 1 not in drawn)


def _in_lanes(sections: list[Section]) -> list[Section]:
    """Only the first lane labels its columns. They all lead into `concat`."""
    lanes = [number for number, section in enumerate(sections) if section.lane]

    def unlabeled(term: Term) -> Term:
        if not isinstance(term, Block):
            return term
        return term._replace(columns=term.columns._replace(labels=None, first=None))

    for number in lanes[1:]:
        equations = [[*map(unlabeled, equation)] for equation in sections[number].equations]
        sections[number] = sections[number]._replace(equations=equations)
    if lanes and lanes[-1] + 1 < len(sections):
        first, *rest = (after := sections[lanes[-1] + 1]).equations
        if _id(first[0]) == "concat":
            sections[lanes[-1] + 1] = after._replace(equations=[[arrow("side by side"), *first], *rest])
    return sections


def _without_repeats(sections: list[Section]) -> list[Section]:
    """A matrix stands alone only if it is drawn nowhere else."""
    seen = {_id(term) for section in sections for e in section.equations if len(e) > 1 for term in e}
    kept = []
    for section in sections:
        equations = []
        for equation in section.equations:
            equations += [equation] * (len(equation) > 1 or _id(equation[0]) not in seen)
            seen.add(_id(equation[0]))
        kept += [section._replace(equations=equations)] * bool(equations)
    return kept


def _stem(id: str) -> str:
    return id.partition("/")[0]


def _shown(spec: Steps, layer: Layer) -> set[str]:
    """Several heads keep to a line each, unless the spec asks for their scores."""
    names = dict.fromkeys(map(_stem, layer.blocks))
    if not spec.show:
        return set(names) - (_BETWEEN if spec.n_heads > 1 else set())
    names[_TRACE] = None
    by_lower = {name.lower(): name for name in names} | ({"mask": "masked"} if spec.mask else {})
    for name in spec.show:
        if name.lower() not in by_lower:
            hint = choices_hint(name, names, "matrices")
            raise Problem(f'there is no matrix "{name}"', mark_of(name), hint)
    return {by_lower[name.lower()] for name in spec.show}


class _Writer:
    def __init__(self, shown: set[str]) -> None:
        self.shown = shown

    def shows(self, block: Block) -> bool:
        return _stem(block.id) in self.shown

    def _term(self, block: Block) -> Term:
        """A hidden matrix that an equation needs is there by its name."""
        return block if self.shows(block) else Words(f"{block.id} name", block.label())

    def section(self, empty: Section, steps: list[Step]) -> list[Section]:
        """None if it shows no result."""
        if not (shown := [step for step in steps if self.shows(step.result)]):
            return []
        beside = _side_by_side(block for step in shown for block in step.parameters if self.shows(block))
        return [empty._replace(equations=self.equations(steps) + [beside] * bool(beside))]

    def equations(self, steps: list[Step]) -> list[Equation]:
        found: list[Equation] = []
        reached, words = "", list[str]()
        """The matrix that the last equation amounts to, once `words` are done to it."""
        for step in steps:
            left, operands, done, result, _ = step
            ends_in_left = reached == left.id and self.shows(left)
            shows_operand = any(self.shows(block) for _, block in operands)
            if shows_operand or (operands and self.shows(left) and self.shows(result)):
                # To go on from the right side of an equals sign would make the equation false.
                # The product of a gate has a line of its own, since it joins two results.
                if not ends_in_left or found[-1][-2:-1] == [terms.EQUALS] or operands[0][0] == EACH_TIMES:
                    found.append([self._term(left)])
                found[-1] += [term for sign, block in operands for term in (sign, self._term(block))]
                reached, words = result.id, [done] * bool(done)
            elif reached == left.id or self.shows(left):
                if reached != left.id:
                    found.append([left])
                    words = []
                words += step.said()
                reached = result.id
            if self.shows(result):
                if reached == result.id:
                    found[-1] += [arrow(*words) if words else terms.EQUALS, result]
                else:
                    found.append([result])
                reached, words = result.id, []
        return found


def _is_parted(equations: list[Equation], spec: Steps) -> bool:
    """Whether the spec's frames part Q from K or V, which one equation for all three would not survive."""
    groups = spec.reveal if isinstance(spec.reveal, tuple) else ()
    named = [{name.partition(".")[0] for name in group} for group in groups]
    columns = [{*map(_id, terms)} for terms in zip(*equations, strict=False)]
    return any(ids & names and not ids <= names for ids in columns[2:] for names in named)


def _at_once(equations: list[Equation]) -> Equation | None:
    """The projections of each input as one product of block matrices."""
    product = [Block, Sign, Block, Sign, Block]
    if any([*map(type, e)] != product or e[1::2] != [terms.TIMES, terms.EQUALS] for e in equations):
        return None
    line: Equation = []
    for _, found in groupby(equations, lambda equation: _id(equation[0])):
        group = list(found)
        weights, results = (_side_by_side(equation[n] for equation in group) for n in (2, 4))
        line += [terms.APART, group[0][0], terms.TIMES, *weights, terms.EQUALS, *results]
    return line[1:]


def _side_by_side(blocks: Iterable[Term]) -> Equation:
    return [term for block in blocks for term in (terms.BESIDE, block)][1:]


def _id(term: Term) -> str:
    return "" if isinstance(term, Sign) else term.id


def _trace(spec: Steps, row: int | None, step: Step) -> list[Section]:
    """The focus's output as a weighted sum. Of many keys, those with the most weight are written out."""
    weights, values = step.left, step.operands[0][1]
    if row is None or weights.values is None or spec.view == "shapes":
        return []
    shares = weights.values[row]
    seen = [key for key, share in enumerate(shares) if not math.isnan(share)]
    if not seen:
        return []
    chosen = seen if len(seen) <= MOST_TERMS else sorted(seen, key=lambda key: -shares[key])[:3]

    def name(block: Block, n: int) -> str:
        return block.rows.labels[n] if block.rows.labels else f"row {n}"

    factors = [weights.cell(row, key, f"trace w{key}") for key in chosen]
    # A value shows as strongly as it counts.
    tints = {
        key: Tint(values.paint, round(0.15 + 0.85 * shares[key] / np.nanmax(shares), 2)) for key in chosen
    }
    vectors = [values.row(key, f"trace v{key}", literal(name(values, key)), tints[key]) for key in chosen]
    pairs = zip(factors, vectors, strict=True)
    total = step.result.row(row, "trace sum", step.result.name)
    equation = terms.weighted_sum([*pairs, *[None] * (len(chosen) < len(seen))], total, _TRACE)
    who = literal(f"“{name(weights, row)}”" if weights.rows.labels else f"row {row}").source
    return [Section(f"The output for {who} is a weighted sum of the values", [equation])]
