import numpy as np
import pytest

from attnfig.layout.passes.checks import collisions
from attnfig.scene import Shape, Strokes
from attnfig.scene import texts as texts_of
from tests.diagrams.test_steps import numbers
from tests.support.figures import ROOT, draw, messages, parts, shapes, wires, words

SAMPLING = """
    kind: softmax
    tokens: [mat, floor, sofa, roof, moon]
    scores: [3, 2, 1.5, 0.5, -1]
    temperature: [0.5, 1, 2]
    top_p: 0.9
"""
ONLINE = ROOT / "specs/analysis/online-softmax.yaml"


def bar_heights(drawn, id):
    return np.array([one.box.height for one in parts(drawn, Shape, id) if one.style.name.endswith("-bar")])


@pytest.mark.needs("torch", "transformers")
@pytest.mark.parametrize("scores", [np.random.default_rng(0).normal(0, 2, 300).tolist(), [1, 3, 2, 2, 0, 2]])
@pytest.mark.parametrize(
    ("top_k", "top_p"), [(None, None), (2, None), (None, 0.8), (5, 0.7), (999, 1), (None, 0.01)]
)
def test_the_probabilities_are_those_of_transformers(scores, top_k, top_p):
    import torch
    from transformers import TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

    temperatures = [0.3, 1.0, 2.5]
    keys = {"kind": "softmax", "scores": scores, "temperature": temperatures, "top_k": top_k, "top_p": top_p}
    for row, temperature in zip(numbers(keys)["probabilities"], temperatures, strict=True):
        logits = TemperatureLogitsWarper(temperature)(None, torch.tensor([scores], dtype=torch.float64))
        logits = TopKLogitsWarper(top_k)(None, logits) if top_k else logits
        logits = TopPLogitsWarper(top_p)(None, logits) if top_p else logits
        np.testing.assert_allclose(row, logits.softmax(-1)[0], rtol=1e-9)


def test_the_bars_have_one_scale_and_what_is_cut_has_none():
    drawn, table = draw(SAMPLING), numbers(SAMPLING)["probabilities"]
    assert (table > 0).sum(axis=1).tolist() == [2, 3, 4]
    heights = bar_heights(drawn, "probabilities")
    assert heights / heights[0] == pytest.approx(table[table > 0] / table[0, 0])
    assert words(drawn).count("cut") == 6


def test_of_many_scores_the_highest_are_drawn_and_all_are_counted():
    keys = {
        "kind": "softmax",
        "scores": [n / 10 for n in range(100)],
        "tokens": [f"t{n}" for n in range(100)],
    }
    printed = words(draw(keys))
    assert [word for word in printed if word[0] == "t"] == [f"t{n}" for n in range(99, 89, -1)]
    assert "10 highest of 100" in printed[-1] and numbers(keys)["probabilities"].shape == (1, 100)


@pytest.mark.parametrize("block", [1, 2, 4, 9])
def test_the_online_softmax_ends_at_the_plain_one(block):
    scores = np.array([1000, 1002, 999, 1004, 1003, 990, 1005.5])
    tables = numbers({"kind": "softmax", "scores": scores.tolist(), "block": block})
    seen = [scores[: start + block] for start in range(0, len(scores), block)]
    assert tables["maximum"][:, 0].tolist() == [one.max() for one in seen]
    assert tables["sum"][:, 0] == pytest.approx([np.exp(one - one.max()).sum() for one in seen])
    assert tables["probabilities"][0] == pytest.approx(np.exp(scores - 1000) / np.exp(scores - 1000).sum())


def test_the_online_picture_rescales_only_where_the_maximum_rises():
    drawn = draw(ONLINE)
    assert {"1.37", "1.20", "1.62"} <= set(words(drawn))
    assert sum("×" in word for word in words(drawn)) == 1
    assert sum(bool(one.style.dash) for one in parts(drawn, Strokes, "terms")) == 2
    heights = bar_heights(drawn, "terms")
    assert heights[3] / heights[1] == pytest.approx(np.exp(2 - 4))


def test_a_bar_is_a_cell_that_a_wire_can_reach():
    drawn = draw(SAMPLING, "wires=[{from: scores.0, to: probabilities.2.3}]")
    assert [path.end for path in wires(drawn) if path.arrow] == ["probabilities.2.3"]
    assert shapes(drawn)["probabilities.2.3"].box.height == pytest.approx(
        bar_heights(draw(SAMPLING), "probabilities")[-1]
    )


def test_the_steps_come_block_by_block():
    scenes = [frame.scene for frame in draw(ONLINE, "reveal=steps").frames]
    sums = [{text.plain() for text in texts_of(scene.items)} & {"1.37", "1.20", "1.62"} for scene in scenes]
    assert [*map(len, sums)] == [0, 1, 2, 3, 3]


@pytest.mark.parametrize("page", [{}, {"width": "7cm"}, {"venue": "beamer"}], ids=str)
@pytest.mark.parametrize(
    ("length", "keys"), [(1, {}), (16, {"top_p": 0.7}), (9, {"block": 3}), (40, {"block": 10})]
)
def test_nothing_collides_at_other_sizes(page, length, keys):
    scores = np.random.default_rng(length).normal(size=length).round(1).tolist()
    spec = {"kind": "softmax", "scores": scores, "tokens": [f"word{n}" for n in range(length)]}
    assert collisions(draw(spec | keys | page).scene.items) == []


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"temperature": 0}, "a temperature has to be above 0"),
        ({"temperature": [1, -2]}, "a temperature has to be above 0"),
        ({"temperature": [1] * 9}, "8"),
        ({"top_p": 90}, "at most 1"),
        ({"top_k": 0}, "from 1"),
        ({"tokens": ["a"]}, "there is 1 token and scores is 1 x 3"),
        ({"scores": [[1, 2], [3, 4]]}, "has to be one row"),
        ({"block": 2, "top_k": 1}, 'give "block" or "top_k", not both'),
        ({"block": 1, "scores": [0] * 17}, "17 blocks; the limit is 16"),
        ({"block": 50, "scores": [0] * 65}, "the limit with a block is 64"),
    ],
)
def test_bad_input_names_its_cause(keys, cause):
    (message,) = messages({"kind": "softmax", "scores": [1, 2, 3]} | keys)
    assert "error" in message and cause in message


@pytest.mark.parametrize(("last", "share"), [(-9, "over 99%"), (2, "84%")])
def test_the_share_that_is_kept_is_not_rounded_up_to_all(last, share):
    drawn = draw({"kind": "softmax", "scores": [3, 3, last], "top_k": 2})
    assert any(f"{share} of all" in " ".join(word.split()) for word in words(drawn))
