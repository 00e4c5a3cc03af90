"""What is read from a config is held to the model that transformers builds from it."""

import json

import pytest

from attnfig.data.hf_config import FAMILIES, read_config
from attnfig.diagrams.transformer import overviews, sublayers, wording
from attnfig.diagrams.transformer.model import Transformer
from attnfig.errors import Source

pytestmark = pytest.mark.needs("torch", "transformers")

SIZES = {
    "vocab_size": 50,
    "hidden_size": 24,
    "intermediate_size": 40,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
}
SMALL = {
    "gpt2": {"vocab_size": 50, "n_embd": 24, "n_layer": 3, "n_head": 4},
    "t5": {"vocab_size": 50, "d_model": 24, "d_ff": 40, "num_layers": 3, "num_heads": 4, "d_kv": 5},
}
SMALL["mt5"] = SMALL["t5"]


def read(values):
    return read_config(Source("config.json", json.dumps(values)), None)


def config_of(values):
    from transformers import AutoConfig

    return AutoConfig.for_model(**values)


def small(family, **more):
    grouped = {} if "bert" in family else {"num_key_value_heads": 2, "moe_intermediate_size": 8}
    return {"model_type": family, **SMALL.get(family, SIZES | grouped), **more}


@pytest.mark.parametrize("family", FAMILIES)
def test_defaults_are_those_of_the_config_class(family):
    assert read({"model_type": family}) == read(config_of({"model_type": family}).to_dict())


@pytest.mark.parametrize("family", FAMILIES)
def test_the_parts_and_their_order_are_the_models(family):
    import torch
    from transformers import AutoModel

    ours = read(small(family))
    model = AutoModel.from_config(config_of(small(family))).eval()
    calls = []
    for name, module in model.named_modules():
        module.register_forward_pre_hook(lambda module, _, name=name: calls.append((name, module)))

    def run(ids):
        inputs = {"decoder_input_ids": torch.tensor([[3, 4]])} if model.config.is_encoder_decoder else {}
        with torch.no_grad():
            return model(input_ids=torch.tensor([ids]), **inputs).last_hidden_state

    states = run([3, 4, 5])
    order = list(calls)
    names = {name for name, _ in order}
    sees_ahead = not torch.allclose(states[0, 0], run([3, 4, 9])[0, 0], atol=1e-7)
    towers = "encoder-decoder" if model.config.is_encoder_decoder else "encoder" if sees_ahead else "decoder"
    assert ours.towers == towers

    norms = [(name, module) for name, module in order if "Norm" in type(module).__name__]
    first_layer = [
        (name, module) for name, module in order if ".0." in f".{name}" and not list(module.children())
    ]
    assert ours.norm == ("pre" if first_layer[0] in norms else "post")
    assert ours.embedding_norm == norms[0][0].startswith("embeddings")
    centers = norms[0][1](torch.ones(1, 1, 24)).abs().max() < 0.01
    assert ours.norm_name == ("LayerNorm" if centers else "RMSNorm")
    assert ours.qk_norm == any(name.endswith("q_norm") for name in names)

    signs = {
        "rope": "rotary_emb",
        "relative": "relative_attention_bias",
        "learned": ("position_embeddings", "wpe"),
    }
    assert [key for key, ending in signs.items() if any(name.endswith(ending) for name in names)] == [
        ours.encoding
    ]
    assert bool(ours.n_segments) == any(name.endswith("token_type_embeddings") for name in names)

    weights = {name: tuple(value.shape) for name, value in model.named_parameters()}
    layers = {
        next(part for part in name.split(".") if part.isdigit())
        for name in weights
        if any(map(str.isdigit, name.split(".")))
    }
    assert ours.n_layers == len(layers)
    assert (ours.n_vocabulary, ours.d_model) == tuple(model.get_input_embeddings().weight.shape)
    d_head = ours.d_head or ours.d_model // ours.n_heads
    keys = {
        shape[0]
        for name, shape in weights.items()
        if name.endswith(("k_proj.weight", "key.weight", ".k.weight"))
    }
    assert keys == ({(ours.n_kv_heads or ours.n_heads) * d_head} if family != "gpt2" else set())
    assert ours.activation.endswith("GLU") == any("gate_" in name or "wi_0" in name for name in weights)
    experts = {shape for name, shape in weights.items() if name.endswith("experts.down_proj")}
    if ours.experts:
        assert experts == {(ours.experts.n_experts, ours.d_model, ours.experts.d_ff)}
        assert bool(ours.experts.d_shared) == any("shared_expert" in name for name in names)
    else:
        assert not experts
        assert any(set(shape) == {ours.d_ff, ours.d_model} for shape in weights.values())


@pytest.mark.parametrize("family", ["qwen2", "qwen3", "qwen2_moe"])
def test_sliding_windows_are_counted_as_transformers_does(family):
    values = small(
        family, num_hidden_layers=7, use_sliding_window=True, max_window_layers=3, sliding_window=9
    )
    assert read(values).window == 9
    assert read(values).n_window_layers == config_of(values).layer_types.count("sliding_attention")
    assert read(values | {"use_sliding_window": False}).window is None


def self_attention(values, folder):
    """Each layer's weights in the last tower of the model that transformers loads from this config."""
    import torch
    from transformers import AutoConfig, AutoModel

    (folder / "config.json").write_text(json.dumps(values))
    model = AutoModel.from_config(AutoConfig.from_pretrained(folder), attn_implementation="eager").eval()
    ids = torch.arange(3, 11)[None]
    if model.config.is_encoder_decoder:
        return model(input_ids=ids, decoder_input_ids=ids, output_attentions=True).decoder_attentions
    return model(input_ids=ids, output_attentions=True).attentions


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("is_causal", [True, False])
def test_the_mask_is_drawn_if_the_model_has_one(family, is_causal, tmp_path):
    values = small(family, is_causal=is_causal, **({"is_decoder": True} if "bert" in family else {}))
    is_masked = not self_attention(values, tmp_path)[0].triu(1).any()
    assert read(values).causal == is_masked == is_causal
    for view in (sublayers.expand, overviews.tokens):
        assert ("Masked" in str(view(Transformer.model_construct(), read(values)))) == is_masked


@pytest.mark.parametrize(
    "family", ["llama", "mistral", "mixtral", "qwen2", "qwen3", "qwen2_moe", "qwen3_moe"]
)
@pytest.mark.parametrize("pattern", ["sfs", "fff", "sss"])
def test_layer_types_give_the_window_to_the_layers_that_have_it(family, pattern, tmp_path):
    types = [{"s": "sliding_attention", "f": "full_attention"}[letter] for letter in pattern]
    values = small(family, layer_types=types, sliding_window=3, use_sliding_window=True, head_dim=6)
    n_sliding = sum(not layer[..., -1, 0].any() for layer in self_attention(values, tmp_path))
    ours = read(values)
    assert (ours.window, ours.n_window_layers) == {0: (None, None), 2: (3, 2), 3: (3, None)}[n_sliding]


def test_a_window_with_no_mask_reaches_both_ways(tmp_path):
    values = small("mistral", sliding_window=2, is_causal=False)
    assert self_attention(values, tmp_path)[0][0, 0, 4].nonzero().flatten().tolist() == [2, 3, 4, 5, 6]
    assert "window of 2 each way" in wording.heads(read(values), own_sequence=True)
