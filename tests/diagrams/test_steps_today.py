"""`steps` with grouped queries, RoPE, pre-norm, RMSNorm and a gate."""

import numpy as np
import pytest

from tests.diagrams.test_steps import computed, numbers
from tests.support.figures import draw, messages, shapes, words

LLAMA = """
    kind: steps
    tokens: [the, river, bank]
    d_model: 4
    n_heads: 2
    n_kv_heads: 1
    encoding: rope
    norm: pre
    mask: causal
    full_layer: true
    view: colors
"""
ARRAYS = {
    "W_Q": "self_attn.q_proj",
    "W_K": "self_attn.k_proj",
    "W_V": "self_attn.v_proj",
    "W_O": "self_attn.o_proj",
    "W_gate": "mlp.gate_proj",
    "W_1": "mlp.up_proj",
    "W_2": "mlp.down_proj",
    "gamma_1": "input_layernorm",
    "gamma_2": "post_attention_layernorm",
}


@pytest.mark.needs("torch", "transformers")
@pytest.mark.parametrize(("n_heads", "n_kv_heads", "d_head"), [(4, 2, 4), (6, 1, 8), (2, 2, 6)])
def test_a_llama_layers_file_gives_its_own_weights_and_output(tmp_path, n_heads, n_kv_heads, d_head):
    import torch
    from safetensors.torch import save_file
    from transformers import LlamaConfig
    from transformers.models.llama.modeling_llama import LlamaDecoderLayer, LlamaRotaryEmbedding

    torch.manual_seed(0)
    heads = {"num_attention_heads": n_heads, "num_key_value_heads": n_kv_heads, "head_dim": d_head}
    config = LlamaConfig(hidden_size=12, intermediate_size=20, rope_theta=500.0, rms_norm_eps=1e-6, **heads)
    config._attn_implementation = "eager"
    layer, seen = LlamaDecoderLayer(config, 0).requires_grad_(False), []
    for parameter in layer.parameters():
        parameter.normal_(1 if parameter.ndim == 1 else 0, 0.3)
    layer.self_attn.register_forward_hook(lambda module, given, result: seen.extend(result))
    # As small as real embeddings, so that the epsilon counts.
    x = 0.01 * torch.randn(1, 5, 12)
    turns = LlamaRotaryEmbedding(config)(x, torch.arange(5)[None])
    mask = torch.full((1, 1, 5, 5), -torch.inf).triu(1)
    result = layer(x, attention_mask=mask, position_embeddings=turns)
    save_file(layer.state_dict() | {"X": x[0]}, file := tmp_path / "layer.safetensors")

    keys = {
        key: {"file": str(file), "array": f"{name}.weight", "transpose": True} for key, name in ARRAYS.items()
    }
    keys |= {"kind": "steps", "X": str(file), "n_heads": n_heads, "n_kv_heads": n_kv_heads, "mask": "causal"}
    keys |= {"encoding": "rope", "base": 500, "norm": "pre", "norm_type": "rms", "norm_epsilon": 1e-6}
    tables = numbers(keys | {"full_layer": True, "activation": "swiglu", "view": "colors"})
    for head in range(n_heads):
        np.testing.assert_allclose(np.nan_to_num(tables[f"weights/H{head}"]), seen[1][0, head], atol=1e-5)
    np.testing.assert_allclose(tables["output"], seen[0][0], atol=1e-5)
    np.testing.assert_allclose(tables["residual-2"], result[0].reshape(5, 12), atol=1e-4)


@pytest.mark.needs("torch")
def test_a_layer_norm_first_is_torchs():
    import torch

    x, gain = np.random.default_rng(0).normal(size=(3, 4)), np.array([1, 2, 0.5, -1])
    tables = computed(X=x, norm="pre", gamma_1=gain, beta_1=-gain)
    truth = torch.nn.functional.layer_norm(torch.tensor(x), (4,), torch.tensor(gain), torch.tensor(-gain))
    np.testing.assert_allclose(tables["norm-1"], truth)
    np.testing.assert_allclose(tables["Q"], tables["norm-1"] @ tables["W_Q"])


def test_the_last_query_alone_is_turned_as_it_is_among_the_others():
    q, k, v = np.random.default_rng(1).normal(size=(3, 5, 4))
    keys = {"K": k, "V": v, "encoding": "rope", "pairs": "adjacent", "base": 10}
    whole, last = computed(Q=q, **keys), computed(Q=q[-1:], query_offset="end", **keys)
    np.testing.assert_allclose(last["output"], whole["output"][-1:])
    turned = complex(*q[4, 2:]) * np.exp(4j / np.sqrt(10))
    assert last["Q-rotated"][0, 2:] == pytest.approx([turned.real, turned.imag])


def test_the_picture_has_each_step_in_its_order():
    drawn = draw(LLAMA)
    order = "X", "W_Q", "Q-rotated", "weights/H0", "weights/H1", "residual-1", "hidden", "residual-2"
    tops = [shapes(drawn)[id].box.top for id in order]
    assert tops == sorted(tops)
    assert shapes(drawn)["K"].box.width == pytest.approx(shapes(drawn)["Q"].box.width / 2)
    assert words(drawn).count("RoPE") == 2


@pytest.mark.parametrize("name", ["norm-1", "Q-rotated", "K-rotated", "weights", "gate", "up", "residual-2"])
def test_any_matrix_can_be_shown_after_x_alone(name):
    drawn = draw(LLAMA, "activation=swiglu", f"show=[X, {name}]")
    assert {id.partition("/")[0] for id in shapes(drawn)} >= {"X", name}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("encoding: rope\nd_model: 6\nn_heads: 2", "the head size 3 is odd"),
        ("n_heads: 4\nn_kv_heads: 3", "no multiple of n_kv_heads"),
        ("n_heads: 2\nn_kv_heads: 4", "no multiple of n_kv_heads"),
        ("n_heads: 2\nn_kv_heads: 1\nQ: [[1, 2]]\nK: [[1, 2]]", "the 2 heads need 4 columns"),
        ("n_heads: 4\nn_kv_heads: 2\nK: [[1, 2, 3]]", "2 heads cannot share its columns"),
        ("base: 100", "add encoding: rope"),
        ("pairs: adjacent", "add encoding: rope"),
        ("encoding: rope\nmemory: 3", "a memory is another"),
        ("norm: pre\nQ: [[1]]\nK: [[1]]\nV: [[1]]", "nothing is projected from X"),
        ("norm_type: rms", "add full_layer: true"),
        ("norm: pre\ngamma_2: [1, 1, 1, 1]", "add full_layer: true"),
        ("norm: pre\nnorm_type: rms\nbeta_1: [1, 1, 1, 1]", "RMSNorm has none"),
        ("full_layer: true\nW_gate: [[1]]", "add activation: swiglu"),
    ],
)
def test_bad_input_names_its_cause(keys, cause):
    (message,) = messages(f"kind: steps\n{keys}")
    assert "error" in message and cause in message
