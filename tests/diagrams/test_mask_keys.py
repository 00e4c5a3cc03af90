"""Trees, fewer queries, and what a figure may leave out."""

import random

import pytest

from attnfig.diagrams import KINDS, starter
from tests.support.figures import draw, messages, output, words


def rows(keys):
    return ["".join(map(str, row)) for row in draw(f"{{kind: mask, {keys}}}").figure.tables()["mask"].values]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("length: 5, mask: {tree: [~, 0, 0, 1, 2]}", "10000 11000 10100 11010 10101"),
        ("length: 4, mask: {tree: [2, null, ~, 1]}", "1010 0100 0010 0101"),
        ("length: 3, mask: {tree: [~, 0, 1], window: 2}", "100 110 011"),
        ("length: 4, mask: {tree: [~, 0, 1, 1]}, n_queries: 2, query_offset: end", "1110 1101"),
        ("length: 4, mask: causal, n_queries: 2", "1000 1100"),
        ("length: 4, mask: causal, n_queries: 2, query_offset: 1", "1100 1110"),
        ("length: 4, mask: causal, query_offset: 2", "1110 1111"),
    ],
)
def test_the_allowed_cells(keys, expected):
    assert rows(keys) == expected.split()


def test_a_query_sees_what_a_walk_to_its_root_meets():
    chance = random.Random(0)
    parents = tuple(chance.choice([None, *range(n)]) for n in range(200))
    for query, row in enumerate(
        draw({"kind": "mask", "length": 200, "mask": {"tree": parents}}).figure.tables()["mask"].values
    ):
        walk = [query]
        while parents[walk[-1]] is not None:
            walk.append(parents[walk[-1]])
        assert [key for key, is_seen in enumerate(row) if is_seen] == sorted(walk)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("mask: {tree: [~, 0]}", "the tree has 2 positions, but there are 3"),
        ("mask: {tree: [~, 0, 3]}", "no position 3"),
        ("mask: {tree: [-1, 0, 0]}", "~ for a root"),
        ("mask: {tree: [~, 2, 1]}", "cycle"),
        ("mask: {tree: [0, 0, 1]}", "cycle"),
        ("mask: {tree: 3}", "a list of parents"),
        ("mask: causal, n_queries: 4", "only 3 positions"),
        ("mask: causal, n_queries: 2, query_offset: 2", "run past the last key"),
    ],
)
def test_a_mistake_is_named(keys, message):
    (found,) = messages(f"{{kind: mask, length: 3, {keys}}}")
    assert message in found
    assert found.startswith("spec.yaml:1:")


BARE = "kind: mask, mask: causal, show_ticks: false, show_legend: false, show_small_print: false"


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ("length: 8", set()),
        ("length: 600, reveal: steps", set()),
        ("tokens: [a, b]", {"a", "b"}),
        ("length: 8, spans: [{axis: key, from: 0, to: 2, label: Prompt}]", {"Prompt"}),
    ],
)
def test_without_ticks_only_the_users_words_are_left(keys, left):
    assert set(words(draw(f"{{{BARE}, {keys}}}"))) == left


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_can_leave_out_its_small_print(kind):
    assert "% Remarks" not in output(draw(starter(kind), "show_small_print=false"), "tikz").decode()


def test_panels_follow_the_whole_figure_unless_they_say_otherwise():
    spec = """
        kind: panels
        each: {kind: mask, length: 4}
        panels: [{mask: causal}, {mask: k < 2, show_small_print: true}]
    """
    assert "% Remarks" in output(draw(spec), "tikz").decode()
    printed = [text for text in words(draw(spec, "show_small_print=false")) if text.startswith("Mask")]
    assert printed == ["Mask: k < 2. 8 of 16 allowed."]


def test_a_swatch_has_no_count_where_a_region_recolors_some_of_its_cells():
    spec = "kind: mask\nlength: 4\nmask: causal\nregions: [{where: k == 0, %s}]"
    assert "10 allowed" in words(draw(spec % "pattern: dots"))
    said = words(draw(spec % "fill: teal"))
    assert "allowed" in said and "10 of 16 allowed." in " ".join(said)
