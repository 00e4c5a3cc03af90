"""Reads a Hugging Face config.json. A key that is left out has its default from transformers."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from attnfig.data.architecture import Architecture, Experts, Head
from attnfig.errors import Mark, Problem, Source, choices_hint

_ACTIVATIONS = {"gelu": "GELU", "quick_gelu": "GELU", "relu": "ReLU", "silu": "SiLU", "swish": "SiLU"}
_GATED = {"GELU": "GeGLU", "ReLU": "ReGLU", "SiLU": "SwiGLU"}
_HEADS: dict[str, Head] = {
    "ForMaskedLM": "masked-language",
    "ForPreTraining": "masked-language",
    "ForCausalLM": "language",
    "LMHeadModel": "language",
    "DoubleHeadsModel": "language",
    "ForConditionalGeneration": "language",
    "Classification": "classifier",
    "ForMultipleChoice": "classifier",
    "ForNextSentencePrediction": "classifier",
    "ForQuestionAnswering": "span",
    "Model": "none",
}


class _Config:
    """A file's values over a family's defaults, with their types checked as they are read."""

    def __init__(self, source: Source, values: dict[str, Any], defaults: dict[str, Any]) -> None:
        self.source, self.values = source, defaults | values

    def fault(self, key: str, expected: str) -> Problem:
        found = json.dumps(self.values.get(key))[:40]
        places = ((number, line.find(f'"{key}"') + 1) for number, line in enumerate(self.source.lines, 1))
        place = next(((number, column) for number, column in places if column), (1, 1))
        return Problem(f'"{key}" must be {expected}, not {found}', Mark(self.source, *place))

    def optional(self, key: str, least: int = 1) -> int | None:
        value = self.values.get(key)
        if value is not None and (type(value) is not int or not least <= value < 10**12):
            raise self.fault(key, f"a whole number from {least}")
        return value

    def count(self, key: str, least: int = 1) -> int:
        if (value := self.optional(key, least)) is None:
            raise self.fault(key, "a whole number")
        return value

    def flag(self, key: str) -> bool:
        if not isinstance(self.values.get(key), bool | None):
            raise self.fault(key, "true or false")
        return bool(self.values.get(key))

    def text(self, key: str) -> str:
        value = self.values.get(key)
        if not (isinstance(value, str) and value.replace("_", "").replace("-", "").isalnum()):
            raise self.fault(key, "a name")
        return value

    def entries(self, key: str) -> list[Any]:
        if not isinstance(value := self.values.get(key) or [], list):
            raise self.fault(key, "a list")
        return value

    def head(self) -> Head | None:
        name = str(next(iter(self.entries("architectures")), ""))
        return next((head for ending, head in _HEADS.items() if name.endswith(ending)), None)


def _activation(name: str, gated: bool = False) -> str:
    plain = _ACTIVATIONS.get(name.lower()) or ("GELU" if name.startswith("gelu") else name)
    return _GATED.get(plain, f"gated {plain}") if gated else plain


def _sized(config: _Config) -> Architecture:
    """The keys that BERT and Llama, and so most families, have in common."""
    return Architecture(
        head=config.head(),
        n_layers=config.count("num_hidden_layers"),
        n_heads=config.count("num_attention_heads"),
        d_model=config.count("hidden_size"),
        d_ff=config.count("intermediate_size"),
        n_vocabulary=config.count("vocab_size"),
        tied=config.flag("tie_word_embeddings"),
    )


def _bert(config: _Config) -> Architecture:
    decodes = config.flag("is_decoder")
    absolute = config.values.get("position_embedding_type") in (None, "absolute")
    return _sized(config)._replace(
        towers="decoder" if decodes else "encoder",
        norm_name="LayerNorm",
        encoding="learned" if absolute else "relative",
        n_positions=config.count("max_position_embeddings"),
        n_segments=config.optional("type_vocab_size", 0),
        activation=_activation(config.text("hidden_act")),
        embedding_norm=True,
        cross_attends=decodes and config.flag("add_cross_attention"),
    )


def _gpt2(config: _Config) -> Architecture:
    return Architecture(
        towers="decoder",
        norm="pre",
        norm_name="LayerNorm",
        encoding="learned",
        head=config.head(),
        n_layers=config.count("n_layer"),
        n_heads=config.count("n_head"),
        d_model=config.count("n_embd"),
        d_ff=config.optional("n_inner") or 4 * config.count("n_embd"),
        n_vocabulary=config.count("vocab_size"),
        n_positions=config.count("n_positions"),
        activation=_activation(config.text("activation_function")),
        tied=config.flag("tie_word_embeddings"),
        cross_attends=config.flag("add_cross_attention"),
    )


def _t5(config: _Config) -> Architecture:
    gated, _, activation = config.text("feed_forward_proj").rpartition("-")
    encoder_only = any(str(name).endswith("EncoderModel") for name in config.entries("architectures"))
    return Architecture(
        towers="encoder" if encoder_only else "encoder-decoder",
        norm="pre",
        norm_name="RMSNorm",  # T5LayerNorm has no bias and subtracts no mean.
        encoding="relative",
        head=config.head(),
        n_layers=config.count("num_layers"),
        n_decoder_layers=config.optional("num_decoder_layers") or config.count("num_layers"),
        n_heads=config.count("num_heads"),
        d_model=config.count("d_model"),
        d_head=config.count("d_kv"),
        d_ff=config.count("d_ff"),
        n_vocabulary=config.count("vocab_size"),
        activation=_activation(activation, gated == "gated"),
        tied=config.flag("tie_word_embeddings"),
    )


def _llama(config: _Config) -> Architecture:
    model, n_heads = _sized(config), config.count("num_attention_heads")
    return model._replace(
        towers="decoder",
        norm="pre",
        norm_name="RMSNorm",
        encoding="rope",
        n_kv_heads=config.optional("num_key_value_heads") or n_heads,
        d_head=config.optional("head_dim") or config.count("hidden_size") // n_heads,
        activation=_activation(config.text("hidden_act"), gated=True),
    )


def _mistral(config: _Config) -> Architecture:
    """With `layer_types`, transformers loads it as a Ministral, in which only some layers have the window."""
    model, types = _llama(config), config.entries("layer_types")
    return _with_window(config, model, types.count("sliding_attention") if types else model.n_layers)


def _with_window(config: _Config, model: Architecture, n_sliding: int | None) -> Architecture:
    window = config.optional("sliding_window") if n_sliding else None
    is_partial = window and n_sliding != model.n_layers
    return model._replace(window=window, n_window_layers=n_sliding if is_partial else None)


def _mixtral(config: _Config) -> Architecture:
    n_experts, per_token = config.count("num_local_experts"), config.count("num_experts_per_tok")
    experts = Experts(n_experts, per_token, config.count("intermediate_size"))
    return _llama(config)._replace(window=config.optional("sliding_window"), experts=experts)


def _qwen(config: _Config) -> Architecture:
    family, model = config.text("model_type"), _llama(config)
    n_layers = config.count("num_hidden_layers")
    if config.flag("use_sliding_window"):
        split = min(n_layers, config.count("max_window_layers", 0))
        n_sliding = {"qwen2_moe": (split + 1) // 2, "qwen3_moe": n_layers}.get(family, n_layers - split)
        if config.entries("layer_types") and family != "qwen3_moe":
            n_sliding = config.entries("layer_types").count("sliding_attention")
        model = _with_window(config, model, n_sliding)
    if family.endswith("_moe"):
        model = model._replace(experts=_qwen_experts(config, n_layers))
    return model._replace(qk_norm=family.startswith("qwen3"))


def _qwen_experts(config: _Config, n_layers: int) -> Experts | None:
    step = config.count("decoder_sparse_step")
    count = config.optional("num_local_experts") or config.count("num_experts", 0)
    dense = {layer for layer in config.entries("mlp_only_layers") if isinstance(layer, int)}
    n_sparse = n_layers // step - sum(0 <= layer < n_layers and (layer + 1) % step == 0 for layer in dense)
    if not (count and n_sparse):
        return None
    has_shared = config.text("model_type") == "qwen2_moe"
    d_shared = config.optional("shared_expert_intermediate_size", 0) if has_shared else None
    per_token, d_ff = config.count("num_experts_per_tok"), config.count("moe_intermediate_size")
    return Experts(count, per_token, d_ff, d_shared, n_layers - n_sparse)


def _sizes(vocabulary: int, width: int, d_ff: int, n_layers: int, n_heads: int) -> dict[str, Any]:
    keys = ("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads")
    return dict(zip(keys, (vocabulary, width, d_ff, n_layers, n_heads), strict=True), hidden_act="silu")


_BERT_EMBEDDINGS = {"max_position_embeddings": 512, "type_vocab_size": 2, "tie_word_embeddings": True}
_BERT = _sizes(30522, 768, 3072, 12, 12) | _BERT_EMBEDDINGS | {"hidden_act": "gelu"}
_GPT2 = {"vocab_size": 50257, "n_positions": 1024, "n_embd": 768, "n_layer": 12, "n_head": 12,
         "activation_function": "gelu_new", "tie_word_embeddings": True}  # fmt: skip
_T5 = {"vocab_size": 32128, "d_model": 512, "d_kv": 64, "d_ff": 2048, "num_layers": 6, "num_heads": 8,
       "feed_forward_proj": "relu", "tie_word_embeddings": True}  # fmt: skip
_MT5_SIZES = {"vocab_size": 250112, "d_ff": 1024, "num_layers": 8, "num_heads": 6}
_MISTRAL = _sizes(32000, 4096, 14336, 32, 32) | {"num_key_value_heads": 8}
_QWEN_ATTENTION = {"num_key_value_heads": 32, "sliding_window": 4096, "max_window_layers": 28}
_QWEN = _sizes(151936, 4096, 22016, 32, 32) | _QWEN_ATTENTION
_QWEN_MOE = _QWEN | {"hidden_size": 2048, "num_hidden_layers": 24, "decoder_sparse_step": 1}
_QWEN2_MOE = {"intermediate_size": 5632, "num_attention_heads": 16, "num_key_value_heads": 16,
              "num_experts": 60, "num_experts_per_tok": 4, "moe_intermediate_size": 1408,
              "shared_expert_intermediate_size": 5632}  # fmt: skip
_QWEN3_MOE = {"intermediate_size": 6144, "num_key_value_heads": 4, "num_experts": 128,
              "num_experts_per_tok": 8, "moe_intermediate_size": 768}  # fmt: skip

FAMILIES: dict[str, tuple[Callable[[_Config], Architecture], dict[str, Any]]] = {
    "bert": (_bert, _BERT),
    "roberta": (_bert, _BERT | {"vocab_size": 50265}),
    "xlm-roberta": (_bert, _BERT),
    "camembert": (_bert, _BERT),
    "gpt2": (_gpt2, _GPT2),
    "t5": (_t5, _T5),
    "mt5": (_t5, _T5 | _MT5_SIZES | {"feed_forward_proj": "gated-gelu"}),
    "llama": (_llama, _sizes(32000, 4096, 11008, 32, 32)),
    "mistral": (_mistral, _MISTRAL | {"sliding_window": 4096}),
    "mixtral": (_mixtral, _MISTRAL | {"num_local_experts": 8, "num_experts_per_tok": 2}),
    "qwen2": (_qwen, _QWEN),
    "qwen2_moe": (_qwen, _QWEN_MOE | _QWEN2_MOE),
    "qwen3": (_qwen, _QWEN | {"head_dim": 128}),
    "qwen3_moe": (_qwen, _QWEN_MOE | _QWEN3_MOE),
}


def read_config(source: Source, named_at: Mark | None) -> Architecture:
    try:
        values = json.loads("\n".join(source.lines))
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON: {error.msg}"
        raise Problem(message, Mark(source, error.lineno, error.colno)) from None
    except (RecursionError, ValueError):
        values = None
    family = values.get("model_type") if isinstance(values, dict) else None
    if not isinstance(family, str):
        hint = "name the config.json of a Hugging Face model"
        raise Problem(f'{source.name} has no "model_type"', named_at, hint)
    if family not in FAMILIES:
        known = choices_hint("", FAMILIES, "known types")
        hint = f"{known}; draw any other with the kind's own keys, or as a flow"
        raise Problem(f'unknown model_type "{family}" in {source.name}', named_at, hint)
    reader, defaults = FAMILIES[family]
    config = _Config(source, values, defaults)
    # In every family, this key lifts the decoder's mask.
    return reader(config)._replace(causal=values.get("is_causal") is None or config.flag("is_causal"))
