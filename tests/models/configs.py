"""Configs of every family: the default one, a small one, and the small one with each switch thrown."""

import copy
import json

from attnfig.data.models.config import Config
from attnfig.data.models.families import read_architecture
from attnfig.errors import Report, Source

# The sizes differ from each other, so that no two can be mixed up unseen.
SMALL = {
    **dict.fromkeys(("hidden_size", "d_model", "n_embd", "dim"), 48),
    **dict.fromkeys(("num_hidden_layers", "n_layer", "n_layers", "num_layers", "decoder_layers"), 7),
    **dict.fromkeys(("num_attention_heads", "n_head", "n_heads", "num_heads", "decoder_attention_heads"), 6),
    **dict.fromkeys(("intermediate_size", "d_ff", "hidden_dim", "ffn_dim", "decoder_ffn_dim"), 40),
    **dict.fromkeys(("num_experts", "num_local_experts", "n_routed_experts"), 10),
    **dict.fromkeys(("max_position_embeddings", "n_positions", "max_target_positions"), 30),
    **dict.fromkeys(("vocab_size", "vocab_size_per_layer_input"), 53),
    **dict.fromkeys(("head_dim", "d_kv"), 16),
    **{"encoder_layers": 2, "num_decoder_layers": 3, "encoder_attention_heads": 4, "encoder_ffn_dim": 44},
    **{"num_key_value_heads": 2, "sliding_window": 4, "local_attention": 6, "attention_chunk_size": 5},
    **{"moe_intermediate_size": 12, "shared_expert_intermediate_size": 20, "intermediate_size_mlp": 28},
    **{"num_experts_per_tok": 3, "n_group": 1, "topk_group": 1, "max_window_layers": 3},
    **{
        "q_lora_rank": 22,
        "kv_lora_rank": 18,
        "qk_nope_head_dim": 10,
        "qk_rope_head_dim": 4,
        "v_head_dim": 14,
    },
    **{
        "linear_num_key_heads": 2,
        "linear_num_value_heads": 4,
        "linear_key_head_dim": 6,
        "linear_value_head_dim": 10,
    },
    **{"hidden_size_per_layer_input": 9, "embedding_size": 26, "projection_dim": 34},
    **{"image_size": 12, "patch_size": 4, "num_mel_bins": 11, "max_source_positions": 8},
    **dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id"), 1),
}
_DERIVED = (
    *("layer_types", "no_rope_layers", "moe_layers", "per_layer_config", "qk_head_dim", "ffn_hidden_size"),
    *(
        "num_kv_heads",
        "word_embed_proj_dim",
        "pooler_hidden_size",
        "pooler_output_size",
        "dense_act_fn",
        "is_gated_act",
    ),
)
_MROPE = {"rope_type": "default", "rope_theta": 1e4}
_SMALL_TOO = {
    **{family: {"num_key_value_heads": 6, "head_dim": 4} for family in ("deepseek_v2", "deepseek_v3")},
    "gemma4_text": {"global_head_dim": 24},
    "qwen2_5_vl_text": {"rope_parameters": _MROPE | {"mrope_section": [2, 1, 1]}},
    "qwen3_vl_text": {"rope_parameters": _MROPE | {"mrope_section": [4, 2, 2]}},
    "qwen3_5_text": {"rope_parameters": _MROPE | {"mrope_section": [1, 1, 0], "partial_rotary_factor": 0.25}},
    "falcon": {"num_key_value_heads": None},
}
S, F, L = "sliding_attention", "full_attention", "linear_attention"
_WINDOWS = [{"layer_types": [S, F, F, S, S, F, S], "use_sliding_window": True, "sliding_window": 3}]
_SPARSE = [
    {"decoder_sparse_step": 2},
    {"mlp_only_layers": [0, 4]},
    {"num_experts": 0, "num_local_experts": 0},
]
_RELATIVE = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]}
_DECODES = [{"is_decoder": True, "add_cross_attention": True}]
VARIANTS = {
    **dict.fromkeys(
        ("llama", "mistral", "mixtral", "qwen2", "qwen3", "gemma2", "olmo3", "gpt_oss"), _WINDOWS
    ),
    **dict.fromkeys(("bert", "roberta", "electra"), _DECODES),
    **dict.fromkeys(("qwen2_moe", "qwen3_moe"), _WINDOWS + _SPARSE),
    **dict.fromkeys(
        ("deepseek_v2", "deepseek_v3"),
        ({"q_lora_rank": None}, {"first_k_dense_replace": 2, "n_shared_experts": 3}),
    ),
    "t5": [{"feed_forward_proj": "gated-silu"}],
    "phi3": [{"head_dim": 12, "sliding_window": None, "rope_parameters": None, "partial_rotary_factor": 0.5}],
    "olmo2": [{"head_dim": 12}],
    "smollm3": [*_WINDOWS, {"no_rope_layers": [0, 1, 1, 0, 1, 1, 1]}, {"no_rope_layer_interval": 2}],
    "gemma3_text": [*_WINDOWS, {"sliding_window_pattern": 3}],
    "gemma4_text": [
        *_WINDOWS,
        {"num_kv_shared_layers": 1, "use_double_wide_mlp": True},
        {"attention_k_eq_v": True, "num_global_key_value_heads": 1, "hidden_size_per_layer_input": 0},
        {"num_global_key_value_heads": 1, "use_bidirectional_attention": "vision"},
        {"use_bidirectional_attention": "all"},
        {"enable_moe_block": True, "num_experts": 5, "top_k_experts": 2, "moe_intermediate_size": 12},
    ],
    "llama4_text": [
        {"interleave_moe_layer_step": 2},
        {"moe_layers": [1]},
        {"moe_layers": []},
        {"attention_chunk_size": None},
    ],
    "qwen3_next": [*_SPARSE, {"full_attention_interval": 2}, {"layer_types": [F, L, L, L, F, L, L]}],
    "glm4_moe": [{"head_dim": 16, "first_k_dense_replace": 3, "n_shared_experts": 2}],
    "gpt_neox": [{"rope_parameters": None, "rotary_pct": 0.5}],
    "falcon": [
        {"new_decoder_architecture": True, "num_kv_heads": 2},
        {
            "new_decoder_architecture": True,
            "num_kv_heads": 3,
            "num_ln_in_parallel_attn": 1,
            "ffn_hidden_size": 50,
        },
    ],
    "opt": [{"word_embed_proj_dim": 20, "do_layer_norm_before": False}],
    "deberta-v2": [
        _RELATIVE,
        _RELATIVE
        | {"share_att_key": True, "position_buckets": 5, "norm_rel_ebd": "layer_norm", "type_vocab_size": 2},
        {
            "relative_attention": True,
            "pos_att_type": "c2p",
            "max_relative_positions": 7,
            "conv_kernel_size": 3,
        },
        {"embedding_size": 20},
    ],
    "modernbert": [{"global_attn_every_n_layers": 2}],
    "vit": [{"image_size": [12, 20], "patch_size": [4, 5], "num_channels": 1, "pooler_output_size": 7}],
    "mistral3": [{"text_config": {"model_type": "ministral3", "rope_parameters": None}}],
}
_PARTS = ("text_config", "vision_config")
_NOT_SWITCHES = ("output_", "return_", "use_cache", "is_encoder_decoder", "add_cross_attention")


def read(values, **options):
    source = Source("config.json", json.dumps(values))
    return read_architecture(Config(source, json.loads(source.lines[0])), None, Report(), **options)


def default(family):
    """As transformers saves it. It leaves open a size that DeepSeek-V2 needs to run."""
    from transformers import AutoConfig

    more = {"num_experts_per_tok": 6} if family == "deepseek_v2" else {}
    return json.loads(AutoConfig.for_model(family, **more).to_json_string())


def small(values):
    if "text_config" in values:
        parts = _PARTS if values["model_type"] == "clip" else _PARTS[:1]
        return values | {part: small(values[part]) for part in parts}
    kept = {key: SMALL.get(key, value) for key, value in values.items() if key not in _DERIVED}
    kept |= _SMALL_TOO.get(values["model_type"], {})
    return {key: value for key, value in kept.items() if value is not None or key in SMALL}


def variants(family):
    """The small config, and then each change to it, by a name."""
    base = small(default(family))
    changes = [{}, {"is_causal": False}, *VARIANTS.get(family, ())]
    for key, value in base.items():
        is_thrown = (
            any(change.get(key) is True and len(change) > 1 for change in changes)
            and key == "enable_moe_block"
        )
        if isinstance(value, bool) and not key.startswith(_NOT_SWITCHES) and not is_thrown:
            changes.append({key: not value})
    for change in changes:
        values = copy.deepcopy(base)
        for key, value in change.items():
            values[key] = values[key] | value if key in _PARTS else value
        yield json.dumps(change), values
