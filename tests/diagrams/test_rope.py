import math
import random

import numpy as np
import pytest

from attnfig.layout.passes.checks import collisions
from attnfig.scene import Path
from tests.diagrams.test_steps import numbers
from tests.support.figures import draw, messages, parts, shapes, words

EXAMPLE = {"kind": "rope", "Q": [1, 0.5, 0, 1], "K": [0.8, 1, 0.6, 0], "positions": [3, 1], "base": 100}


@pytest.mark.needs("torch", "transformers")
@pytest.mark.parametrize("pairs", ["halves", "adjacent"])
def test_the_vectors_turn_as_in_llama_and_in_gptj(pairs):
    import torch
    from transformers import LlamaConfig
    from transformers.models.gptj import modeling_gptj as gptj
    from transformers.models.llama import modeling_llama as llama

    rows, positions = torch.tensor(np.random.default_rng(0).normal(size=(2, 16))), torch.tensor([[11, 4]])
    if pairs == "halves":
        turns = llama.LlamaRotaryEmbedding(LlamaConfig(head_dim=16))(rows, positions)
        q, k = llama.apply_rotary_pos_emb(rows, rows, *turns)[0][0, 0]
    else:
        turns = gptj.create_sinusoidal_positions(12, 16)[positions].chunk(2, -1)
        q, k = gptj.apply_rotary_pos_emb(rows[None, :, None], *turns)[0, :, 0]
    tables = numbers(
        {"kind": "rope", "Q": rows[0].tolist(), "K": rows[1].tolist(), "positions": [11, 4], "pairs": pairs}
    )
    for id, truth in {"Q-rotated": q, "K-rotated": k, "score": q @ k}.items():
        np.testing.assert_allclose(tables[id][0], truth, atol=1e-5)


def test_only_the_distance_changes_the_score():
    same, shifted, other = (numbers(EXAMPLE, f"positions={at}")["score"] for at in ([3, 1], [7, 5], [7, 4]))
    assert same == pytest.approx(shifted) and same != pytest.approx(other)


def test_the_arrows_point_where_the_numbers_say():
    drawn, tables = draw(EXAMPLE), numbers(EXAMPLE)
    for pair in range(2):
        paths = {path.style.name: path for path in parts(drawn, Path, f"pair-{pair}")}
        for id, role in (("Q", "query"), ("K", "key")):
            for table, style in ((id, "before"), (f"{id}-rotated", "vector")):
                start, tip = paths[f"{role}-edge-{style}"].points
                x, y = tables[table][0, pair::2]
                assert math.atan2(start.y - tip.y, tip.x - start.x) == pytest.approx(
                    math.atan2(y, x), abs=1e-6
                )
    assert all(any(word.endswith(angle) for word in words(drawn)) for angle in ("172°", "17.2°", "5.7°"))


def test_a_long_head_shows_its_fastest_and_slowest_pair_and_sums_the_rest():
    drawn = draw({"kind": "rope", "Q": [1] * 64, "K": [0.5] * 64, "positions": [9, 9]})
    assert [id for id in shapes(drawn) if id.startswith("pair")] == [
        "pair-0",
        "pair-10",
        "pair-21",
        "pair-31",
    ]
    assert {"28", "32", "in the others"} <= set(words(drawn)) and "4 of 32 pairs" in words(drawn)[-1]


@pytest.mark.parametrize("seed", range(12))
def test_no_labels_collide_at_any_angles(seed):
    rng = random.Random(seed)
    size = rng.choice([2, 4, 6, 8])
    q, k = ([rng.choice([0, 1, -1, 0.01, 0.7]) for _ in range(size)] for _ in range(2))
    keys = {"kind": "rope", "Q": q, "K": k, "positions": rng.choices([0, 1, 2, 3, 44, 4096], k=2), "base": 20}
    assert collisions(draw(keys | rng.choice([{}, {"width": "7cm"}, {"theme": "print"}])).scene.items) == []


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"Q": [1, 2, 3], "K": [1, 2, 3]}, "the head size 3 is odd"),
        ({"K": [1, 2, 3, 4]}, "Q is 1 x 2 and K is 1 x 4"),
        ({"Q": [[1, 2], [3, 4]]}, "has to be one row"),
        ({"positions": [1]}, "expected two positions"),
        ({"positions": [1, -1]}, "from 0"),
        ({"base": 0}, "from 1"),
        ({"Q": [1e200, 1], "K": [1e200, 1]}, "too large"),
    ],
)
def test_bad_input_names_its_cause(keys, cause):
    (message,) = messages({"kind": "rope", "Q": [1, 0], "K": [0, 1], "positions": [1, 0]} | keys)
    assert "error" in message and cause in message
