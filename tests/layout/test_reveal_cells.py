"""What waits for cells that `reveal` holds back: their matrix, signs, arrows, marks and highlights."""

import pytest

from tests.support.figures import draw, shapes, wires, words

TWO = [[1, 0], [0, 2]]
STEPS = {"kind": "steps", "tokens": ["a", "b"], "Q": TWO, "K": TWO, "V": TWO}
HEATMAP = {"kind": "heatmap", "tokens": [*"abc"], "weights": [[1, 0, 0], [0.5, 0.5, 0], [0.2, 0.3, 0.5]]}


@pytest.mark.parametrize(("direction", "first"), [("right", 2), ("down", 1), ("up", 3)])
def test_a_wire_to_a_table_waits_for_the_row_that_it_touches(direction, first):
    stack = [{"id": "x", "block": "In"}, {"id": "c", "cells": "3x4"}]
    shown = draw({"kind": "flow", "direction": direction, "stack": stack, "reveal": ["x", "c.*"]}).frames
    assert [len(wires(frame)) for frame in shown] == [0] * first + [1] * (4 - first)


@pytest.mark.parametrize(("rows", "first"), [("weights.*", 2), ("weights.1", 0)])
def test_a_matrix_waits_for_its_first_row_if_all_its_rows_are_held_back(rows, first):
    shown = draw(STEPS | {"reveal": ["scores", "scaled", rows]}).frames
    assert ["weights" in shapes(frame) for frame in shown].index(True) == first


@pytest.mark.parametrize("width", ["20cm", "5cm"])
def test_an_arrow_waits_for_the_matrix_that_it_leaves(width):
    shown = draw(STEPS | {"width": width, "reveal": ["weights", "scaled"]}).frames
    assert ["softmax" in " ".join(words(frame)) for frame in shown] == [False, True]


def test_a_sign_waits_for_both_its_operands():
    shown = draw({"kind": "matmul", "A": TWO, "B": TWO, "reveal": ["B", "A"]}).frames
    signs = [[word for word in words(frame) if word == "×"] for frame in shown]
    assert signs == [[], ["×"]]


def test_a_highlight_waits_for_its_cell():
    spec = HEATMAP | {"highlight": {"query": "b", "key": "a"}, "reveal": ["weights.*"]}
    assert ["highlight-1" in shapes(frame) for frame in draw(spec).frames] == [False, True, True]


def test_a_mark_waits_for_all_its_rows():
    spec = HEATMAP | {"marks": [{"at": "weights.0-1", "label": "Two"}], "reveal": ["weights.*"]}
    assert ["Two" in words(frame) for frame in draw(spec).frames] == [False, True, True]
