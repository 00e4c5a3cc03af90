import json
from pathlib import Path

import pytest

from attnfig.scene import Text
from tests.support.figures import EXAMPLES, ROOT, draw, messages, parts, shapes, wires, words

TRANSFORMER = "kind: transformer\n"
VARIANTS = [
    f"{TRANSFORMER}architecture: {architecture}\nnorm: {norm}\ndetail: {detail}\ndirection: {direction}"
    for architecture in ("encoder-decoder", "encoder", "decoder")
    for norm, direction in (("pre", "up"), ("post", "right"))
    for detail in ("sublayers", "stack", "tokens")
]


def upwards(drawn, *ids):
    found = shapes(drawn)
    return [found[id].box.top for id in ids] == sorted((found[id].box.top for id in ids), reverse=True)


def test_the_default_is_the_original_transformer():
    drawn = draw(ROOT / "specs/architecture/transformer.yaml")
    found = shapes(drawn)
    assert found["encoder"].box.right < found["decoder"].box.left
    assert found["encoder"].box.bottom == pytest.approx(found["decoder"].box.bottom)
    assert upwards(
        drawn, "decoder-embedding", "decoder-attention", "cross-attention", "decoder-ffn", "linear", "softmax"
    )
    assert upwards(
        drawn, "input", "encoder-attention", "encoder-attention-norm", "encoder-ffn", "encoder-ffn-norm"
    )
    assert words(drawn).count("Add & Norm") == 5
    assert words(drawn).count("Positional encoding") == 2
    (net,) = {path.net for path in wires(drawn) if path.start == "encoder-ffn-norm"}
    tips = {round(path.points[-1].x, 2) for path in wires(drawn) if path.net == net}
    ports = {round(t.x, 2): t.plain() for t in parts(drawn, Text, "cross-attention")}
    assert sorted(ports[tip] for tip in tips) == ["K", "V"]


def test_pre_norm_puts_the_norm_first_and_one_more_at_the_end():
    drawn = draw(TRANSFORMER + "architecture: decoder\nnorm: pre")
    assert upwards(
        drawn, "decoder-attention-norm", "decoder-attention", "decoder-attention-add", "decoder-final-norm"
    )
    assert "cross-attention" not in shapes(drawn)


def test_the_top_encoder_feeds_every_decoder_layer():
    drawn = draw(ROOT / "specs/architecture/overview.yaml")
    (net,) = {path.net for path in wires(drawn) if path.start == "encoder-6"}
    assert sorted(path.end for path in wires(drawn) if path.net == net) == [
        f"decoder-{n}" for n in range(1, 7)
    ]


def test_a_deep_stack_is_elided():
    assert [
        w
        for w in words(draw(TRANSFORMER + "detail: stack\narchitecture: encoder\nn_layers: 96"))
        if "layer" in w
    ] == [f"Encoder layer {n}" for n in (1, 2, 96)]


def test_token_lanes_meet_in_attention_and_stay_apart_in_feed_forward():
    drawn = draw(ROOT / "specs/architecture/token-paths.yaml")
    found = shapes(drawn)
    assert all(len(path.points) == 2 for path in wires(drawn))
    assert sum(path.end == "encoder-attention" for path in wires(drawn)) == 6
    for n in range(1, 7):
        assert found[f"ffn-{n}"].box.center.x == pytest.approx(found[f"token-{n}"].box.center.x)


def test_multi_head_has_three_projections_and_its_count():
    drawn = draw("kind: multi-head\nn_heads: 12")
    assert upwards(drawn, "q", "q-projection", "attention", "concat", "output")
    assert "×12" in [word.replace(" ", "") for word in words(drawn)]


def test_configs_are_drawn_as_what_they_are():
    found = words(draw(ROOT / "specs/architecture/from-config.yaml"))
    expected = [
        "12 heads × 64",
        "GELU, 3072 wide",
        "Add & LayerNorm",
        "512 × 768",
        "1024 × 768",
        "RMSNorm",
        "RoPE",
    ]
    expected += [
        "9 heads × 64, 3 KV heads",
        "SwiGLU, 1536 wide",
        "Masked grouped-query attention",
        "49152 × 576",
    ]
    assert [text for text in expected if text not in found] == []


@pytest.mark.parametrize(
    "family",
    [
        *("bert", "roberta", "xlm-roberta", "camembert", "gpt2", "t5", "mt5", "llama", "mistral", "mixtral"),
        *("qwen2", "qwen2_moe", "qwen3", "qwen3_moe"),
    ],
)
def test_the_first_families_can_be_drawn_from_their_defaults(tmp_path, family):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": family}))
    assert "input" in shapes(draw(f"{TRANSFORMER}config: {tmp_path}"))


def test_a_key_wins_over_the_config():
    drawn = draw(f"{TRANSFORMER}config: {ROOT}/specs/data/gpt2_config.json\nd_ff: 100")
    assert "GELU, 100 wide" in words(drawn)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"model_type": "mamba"}', "bart, bert, camembert"),
        ('{"hidden_size": 1}', 'no "model_type"'),
        (
            '{"model_type": "bert",\n "hidden_size": "big"}',
            'config.json:2:2: error: "hidden_size" must be a whole',
        ),
        ('{"model_type": "bert",\n}', "config.json:2:"),
        ('{"model_type": "llama", "num_key_value_heads": 5}', "do not divide evenly"),
        (None, "cannot read"),
    ],
)
def test_a_bad_config_is_explained(tmp_path, content, expected):
    if content:
        (tmp_path / "config.json").write_text(content)
    (message,) = messages(f"{TRANSFORMER}config: {tmp_path}/config.json")
    assert expected in message


@pytest.mark.parametrize(
    "spec",
    [
        *(
            path
            for path in EXAMPLES
            if path.parent.name == "architecture" and "-sharing" not in path.read_text("utf-8")
        ),
        *VARIANTS,
        "kind: multi-head\ntitle: 'no'\nwidth: 5cm\ntheme: dark\nn_heads: 1",
        TRANSFORMER + "detail: tokens\ntokens: ['$', 'a: b', '...', ..., '#', null]",
    ],
    ids=lambda spec: spec.stem if isinstance(spec, Path) else None,
)
@pytest.mark.slow
def test_expand_gives_a_flow_with_the_same_picture(cli, spec):
    result = cli("expand", spec) if isinstance(spec, Path) else cli("expand", "-", input=spec)
    assert result.exit_code == 0
    assert not any(
        f"kind: {preset}" in result.stdout for preset in ("transformer", "multi-head", "scaled-dot")
    )
    assert draw(result.stdout).scene == draw(spec).scene


def test_expand_refuses_what_is_no_preset(cli):
    result = cli("expand", "-", input="kind: self-attention")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "expand works on scaled-dot-product, multi-head, transformer" in result.stderr


@pytest.mark.parametrize(
    ("n_heads", "n_kv_heads", "ratio"), [(8, 8, "full size"), (8, 2, "1/4"), (9, 3, "1/3"), (64, 1, "1/64")]
)
def test_head_sharing_computes_the_cache(n_heads, n_kv_heads, ratio):
    found = shapes(draw(f"kind: head-sharing\nn_heads: {n_heads}\nn_kv_heads: {n_kv_heads}"))
    assert found["cache"].label.plain() == f"KV cache: {ratio}"
    assert [sum(id.startswith(f"{row}-") for id in found) for row in "qkv"] == [
        n_heads,
        n_kv_heads,
        n_kv_heads,
    ]


def test_each_query_is_linked_to_the_key_of_its_group():
    paths = wires(draw("kind: head-sharing\nn_heads: 6\nn_kv_heads: 2"))
    nets = [
        {id for p in paths if p.net == net for id in (p.start, p.end) if id} for net in {p.net for p in paths}
    ]
    assert {"q-4", "q-5", "q-6", "k-2"} in nets
    assert {"k-2", "v-2"} in nets


def test_heads_that_do_not_divide_are_refused():
    (message,) = messages("kind: head-sharing\nn_heads: 8\nn_kv_heads: 3")
    assert message.startswith("spec.yaml:3:13: error: 8 query heads do not divide evenly among 3")
    assert "1, 2, 4, 8" in message
