"""`detail: sheet`, the table `model`, and what is said of a bad config."""

import json
import math

import pytest

from attnfig.data.models.families import model_types
from attnfig.diagrams.expansion import expanded
from attnfig.diagrams.transformer.wording import rounded, where
from tests.models import configs
from tests.support.figures import ROOT, attempt, draw, messages, output, shapes, words

COUNTS = {
    "deepseek_v3": (671_026_404_352, 37_552_282_624, 35_136),
    "gpt_oss": (116_829_156_672, 5_711_982_912, 36_864),
    "qwen3_next": (79_674_391_296, 3_874_929_408, 12_288),
}


def saved(name):
    return json.loads((ROOT / f"specs/data/{name}_config.json").read_text())


@pytest.fixture
def spec(tmp_path):
    def write(values, **keys):
        text = values if isinstance(values, str) else json.dumps(values, indent=1)
        (tmp_path / "config.json").write_text(text)
        return {"kind": "transformer", "config": str(tmp_path / "config.json"), "detail": "sheet", **keys}

    return write


def numbers(drawn):
    return tuple(value for (value,) in drawn.figure.tables()["model"].values)


def text_of(drawn):
    return " ".join(" ".join(words(drawn)).split())


@pytest.mark.parametrize("name", COUNTS)
def test_the_counts_are_printed_and_are_a_table_in_any_detail(spec, name):
    drawn = draw(spec(saved(name)))
    assert numbers(drawn) == numbers(draw(spec(saved(name), detail="stack"))) == COUNTS[name]
    assert all(f"{count:,}" in text_of(drawn) for count in COUNTS[name])


@pytest.mark.parametrize(
    "keys", [{}, {"venue": "beamer"}, {"direction": "right"}, {"edit": {"moe-router": {"fill": "red"}}}]
)
def test_the_expanded_flow_gives_the_same_picture(spec, keys):
    drawn = draw(spec(saved("deepseek_v3"), **keys))
    assert output(draw(expanded(drawn.figure)), "png", dpi=60) == output(drawn, "png", dpi=60)


def test_the_strip_has_a_cell_where_a_layer_has_the_part(spec):
    flow = expanded(draw(spec(saved("gpt_oss"))).figure)
    assert "[18 × window of 128, 18 × full attention, 36 × experts]" in flow
    assert "[" + ", ".join(["'', ~"] * 18) + "]" in flow


def test_a_multimodal_config_draws_its_language_model_and_says_so(spec):
    whole = {"model_type": "gemma3", "text_config": saved("gemma3_text"), "vision_config": {"hidden_size": 5}}
    for detail in ("sheet", "sublayers", "stack", "tokens"):
        assert "The language model only" in text_of(draw(spec(whole, detail=detail)))
    assert "language model" not in text_of(draw(spec(whole, show_small_print=False)))
    assert numbers(draw(spec(whole))) == numbers(draw(spec(saved("gemma3_text"))))


def test_a_text_config_that_was_saved_without_its_defaults_gets_them_with_a_note(spec):
    text = {
        "model_type": "gemma3_text",
        "hidden_size": 2560,
        "intermediate_size": 10240,
        "num_hidden_layers": 34,
    }
    drawn, report = attempt(spec({"model_type": "gemma3", "text_config": text}))
    (note,) = report.diagnostics
    assert note.severity == "note" and '"num_attention_heads" is 8' in note.message
    assert numbers(drawn)[0] == 3_880_263_168


def test_sandwich_norms_and_windows_show_without_a_sheet(spec):
    drawn = draw(spec(saved("gemma3_text"), detail="sublayers"))
    assert {"decoder-attention-norm", "decoder-attention-output-norm", "decoder-ffn-output-norm"} <= {
        *shapes(drawn)
    }
    assert "window of 4096 in 5 of every 6 layers" in text_of(drawn)


def test_keys_that_win_over_the_config_change_its_counts(spec):
    assert numbers(draw(spec(saved("smollm2"), n_layers=2, d_ff=100, n_kv_heads=1))) == numbers(
        draw(
            spec(
                saved("smollm2")
                | {"num_hidden_layers": 2, "intermediate_size": 100, "num_key_value_heads": 1}
            )
        )
    )
    assert draw(spec(saved("smollm2"), n_layers="L")).figure.tables() == {}


def test_a_sheet_needs_no_config():
    drawn = draw("{kind: transformer, detail: sheet, architecture: decoder, n_heads: 8, d_model: 512}")
    assert "head size 64" in text_of(drawn) and "parameters" not in text_of(drawn)


def test_an_open_number_of_experts_gives_no_active_count(spec):
    drawn = draw(spec(saved("deepseek_v3") | {"model_type": "deepseek_v2", "num_experts_per_tok": None}))
    assert math.isnan(numbers(drawn)[1]) and "active" not in text_of(drawn)


def test_an_unknown_head_is_said_to_be(spec):
    drawn, report = attempt(spec(saved("smollm2") | {"architectures": ["LlamaForRanking"]}))
    assert "head is not known" in text_of(drawn) and "LlamaForRanking" in report.diagnostics[0].message


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("gpt_oss", {"hidden_size": ...}, 'lacks "hidden_size"'),
        ("smollm2", {"vocab_size": ...}, 'lacks "vocab_size"'),
        ("deepseek_v3", {"kv_lora_rank": ..., "v_head_dim": ...}, '"kv_lora_rank"'),
        ("qwen3_next", {"num_attention_heads": ...}, 'lacks "num_attention_heads"'),
        ("gpt_oss", {"num_experts_per_tok": None}, '"num_experts_per_tok" must be a whole number'),
        (
            "gpt_oss",
            {"num_experts_per_tok": 200},
            '"num_local_experts" is 128 and "num_experts_per_tok" is 200',
        ),
        ("gpt_oss", {"num_local_experts": 0}, '"num_local_experts" is 0'),
        ("gpt_oss", {"num_hidden_layers": 24}, '"layer_types" has 36 entries, and "num_hidden_layers" is 24'),
        ("qwen3_next", {"decoder_sparse_step": None}, '"decoder_sparse_step" must be'),
        ("gpt_oss", {"num_key_value_heads": 7}, '"num_key_value_heads" is 7'),
        ("gpt_oss", {"sliding_window": None}, '"sliding_window"'),
        ("gpt_oss", {"layer_types": ["mamba"] * 36}, 'not "mamba"'),
        ("gpt_oss", {"attention_bias": "yes"}, '"attention_bias" must be true or false'),
        ("gpt_oss", {"hidden_act": "$\\input$"}, '"hidden_act" must be a name'),
        ("gpt_oss", {"model_type": "gpt_oss2"}, "the known types are bart, bert"),
        ("deepseek_v3", {"num_key_value_heads": 8}, '"num_key_value_heads" is 8'),
        ("bert", {"num_attention_heads": 7}, '"hidden_size" is 768 and "num_attention_heads" is 7'),
        ("bert", {"num_hidden_layers": 2000}, "the limit is 1,024 layers"),
        ("bert", {"num_hidden_layers": 300}, "a sheet shows at most 256"),
        (
            "gemma3_text",
            {"model_type": "gemma4_text", "enable_moe_block": True, "use_bidirectional_attention": None},
            '"moe_intermediate_size" is missing',
        ),
        (
            "gemma3_text",
            {"model_type": "mistral3", "text_config": {"model_type": "mamba"}},
            'unknown model_type "mamba"',
        ),
    ],
)
def test_a_bad_config_names_the_key(spec, name, change, expected):
    (message,) = messages(
        spec({key: value for key, value in (saved(name) | change).items() if value is not ...})
    )
    assert "error" in message and expected in message


def test_a_key_with_no_name_changes_nothing(spec):
    assert draw(spec(saved("bert") | {"": ["x"]})).scene == draw(spec(saved("bert"))).scene


def test_a_config_that_is_cut_off_says_where(spec):
    text = json.dumps(saved("gpt_oss"), indent=1)
    (message,) = messages(spec(text[: text.index("sliding_attention") + 5]))
    assert 'cut off at "layer_types"' in message


@pytest.mark.parametrize(
    ("flags", "expected"),
    [("111", "x"), ("000", ""), ("1000", "x in the first layer"), ("0011", "x in the last 2 layers"),
     ("1101101", "x in 2 of every 3 layers"), ("10011", "x in 3 layers")],
)  # fmt: skip
def test_where_a_part_is(flags, expected):
    assert where("x", [*map(int, flags)]) == expected


def test_rounded_counts():
    assert [*map(rounded, (950, 124_439_808, 999_700_000, 1_026_000_000_000))] == [
        "950",
        "124M",
        "1B",
        "1.03T",
    ]


@pytest.mark.slow
@pytest.mark.needs("torch", "transformers")
@pytest.mark.parametrize("family", [name for name in model_types() if not name.endswith("_text")])
def test_every_family_fits_a_page_and_a_slide(spec, family):
    values = configs.default(family)
    scene = draw(spec(values, venue="neurips", width="text")).scene
    assert scene.height * scene.unit <= 650  # The text of a NeurIPS page is 9 inches high.
    draw(spec(values, venue="beamer"))
    for detail in ("sublayers", "stack"):
        draw(spec(values, detail=detail))


@pytest.mark.parametrize(
    ("values", "n_keys", "cache"),
    [
        ({"model_type": "new", "num_attention_heads": 12, "num_key_value_heads": 3}, 3, "1/4"),
        ({"model_type": "new", "text_config": {"n_head": 12}}, 12, "full size"),
        ({"model_type": "gpt_bigcode", "n_head": 12, "multi_query": True}, 1, "1/12"),
        ({"model_type": "gemma2", "num_attention_heads": 8, "num_key_value_heads": 4}, 4, "1/2"),
        (saved("qwen3_next"), 2, "1/8"),
        (saved("deepseek_v3"), 128, "1/56.9"),
        (saved("deepseek_v3") | {"model_type": "new"}, 128, "1/56.9"),
    ],
)
def test_head_sharing_takes_any_config_that_has_the_counts(spec, values, n_keys, cache):
    drawn = draw({"kind": "head-sharing", "config": spec(values)["config"]})
    assert sum(id.startswith("k-") for id in shapes(drawn)) == n_keys
    assert cache in output(drawn, "tikz").decode().replace("{.}", ".")
    assert ("latent" in shapes(drawn)) == ("kv_lora_rank" in values)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"d_latent": 64}, 'needs "d_head"'),
        ({"d_latent": 64, "d_head": 8, "n_kv_heads": 2}, "does not go with"),
    ],
)
def test_latent_heads_are_checked(keys, expected):
    assert expected in messages({"kind": "head-sharing", **keys})[0]
