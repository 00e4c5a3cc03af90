# The families of models, by their model_type. A name that starts with _ is only a base for others.
#
#   like      The families that this one starts from. A later one wins.
#   sizes     Config keys that a file has to give, with their defaults in transformers. The defaults serve inside
#             a text_config, which is often saved without them, and where `assumes_sizes` is set. A size whose
#             default is null may be null.
#   keys      Config keys that may be left out, with their defaults. A default also gives the key's type, and null
#             stands for a whole number.
#   also_named  A second name for a key, which wins if the file has it.
#   let       Names for expressions that are needed twice.
#   checks    Expressions that hold in a sound config.
#   heads     The steps after the last layer, by the end of the name in `architectures`. A list in the list is a
#             second head. `default_head` is for a config that names none.
#   towers    What differs in each tower. It may have its own `like`, read its keys `within` a part of the config,
#             and be `present` only on a condition.
#   left_out  What the checkpoint has besides.
#
# Every other key is a field in architecture.py. Text is a Python expression, in the config's keys, the layer's
# number i, the `task` (the matched end of the name), the fields' own words, such as pre, and the functions of
# `Scope` in scope.py. A list stands as it is. With / the division has to come out even.

_base:
  sizes: {vocab_size: 1, hidden_size: 1, num_hidden_layers: 1, num_attention_heads: 1}
  keys: {tie_word_embeddings: false}
  n_layers: num_hidden_layers
  d_model: hidden_size
  n_vocabulary: vocab_size
  tied: tie_word_embeddings
  n_heads: num_attention_heads
  d_head: hidden_size / num_attention_heads
  d_ff: intermediate_size
  activation: hidden_act
  n_labels: labels(2)

_biased: {norm_name: LayerNorm, norm_bias: true, qkv_bias: true, out_bias: true, ffn_bias: true}

# ---------------------------------------------------------------- Decoders

_decoder:
  like: [_base]
  norm: pre
  causal: true
  default_head: ForCausalLM
  heads:
    Model: []
    ForCausalLM: [vocabulary]
    LMHeadModel: [vocabulary]
    ForConditionalGeneration: [vocabulary]
    ForSequenceClassification: [score]
    ForTokenClassification: [labels]
    ForQuestionAnswering: [span]

_llama:
  like: [_decoder]
  sizes: {intermediate_size: 1, num_key_value_heads: null}
  keys: {hidden_act: silu, head_dim: null, attention_bias: false}
  norm_name: RMSNorm
  added_positions: none
  positions: rope
  n_kv_heads: num_key_value_heads
  d_head: head_dim or hidden_size / num_attention_heads
  qkv_bias: attention_bias
  out_bias: attention_bias
  gated: true

llama:
  like: [_llama]
  assumes_sizes: true
  sizes: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32, num_attention_heads: 32}
  keys: {num_key_value_heads: null, mlp_bias: false}
  ffn_bias: mlp_bias

mistral:
  like: [llama]
  sizes: {intermediate_size: 14336, num_key_value_heads: 8}
  keys: {sliding_window: 4096}
  d_head: head_dim or hidden_size // num_attention_heads
  window: sliding_window if layer_is('sliding_attention', True) else 0
  qkv_bias: false
  out_bias: false
  ffn_bias: false

ministral3:
  like: [mistral]
  assumes_sizes: false
  sizes: {vocab_size: 131072, num_hidden_layers: 34, head_dim: 128}
  keys: {sliding_window: null}
  window: sliding_window

mistral3:
  left_out: "'the vision encoder'"
  towers: [{like: [mistral], within: text_config, tied: "outer('tie_word_embeddings', True)"}]

mixtral:
  like: [mistral]
  sizes: {num_local_experts: 8, num_experts_per_tok: 2}
  keys: {sliding_window: null}
  window: sliding_window
  n_experts: num_local_experts
  per_token: num_experts_per_tok

llama4_text:
  like: [_llama]
  sizes: {vocab_size: 202048, hidden_size: 5120, intermediate_size: 8192, intermediate_size_mlp: 16384, head_dim: 128,
          num_hidden_layers: 48, num_attention_heads: 40, num_key_value_heads: 8, num_local_experts: 16, num_experts_per_tok: 1}
  keys: {moe_layers: [], interleave_moe_layer_step: 1, no_rope_layer_interval: 4, use_qk_norm: true, attention_chunk_size: 8192}
  let:
    turns: each('no_rope_layers', (i + 1) % no_rope_layer_interval)
    sparse: i in moe_layers if given('moe_layers') else (i + 1) % interleave_moe_layer_step == 0
  positions: rope if turns else none
  qk_norm: after_rope if use_qk_norm and turns else none
  chunk: attention_chunk_size if layer_is('chunked_attention', turns) else 0
  d_ff: intermediate_size if sparse else intermediate_size_mlp
  n_experts: num_local_experts if sparse else 0
  per_token: num_experts_per_tok
  d_shared: intermediate_size
  routing: sigmoid
  weighs_input: true

llama4:
  left_out: "'the vision encoder'"
  towers: [{like: [llama4_text], within: text_config}]

smollm3:
  like: [_llama]
  keys: {tie_word_embeddings: true, mlp_bias: false, no_rope_layer_interval: 4, use_sliding_window: false, sliding_window: null}
  let: {turns: "each('no_rope_layers', (i + 1) % no_rope_layer_interval)"}
  positions: rope if turns else none
  window: sliding_window if layer_is('sliding_attention', use_sliding_window and not turns) else 0
  ffn_bias: mlp_bias

phi3:
  like: [_llama]
  keys: {sliding_window: null}
  window: sliding_window
  d_rope: turned(1.0, head_dim or hidden_size // num_attention_heads)
  qkv_bias: false
  out_bias: false

olmo2: {like: [_llama], norm: output, qk_norm: all_heads}

olmo3:
  like: [olmo2]
  keys: {sliding_window: 4096}
  window: sliding_window if layer_is('sliding_attention', (i + 1) % 4) else 0

qwen2:
  like: [mistral]
  sizes: {vocab_size: 151936, intermediate_size: 22016, num_key_value_heads: 32}
  keys: {use_sliding_window: false, max_window_layers: 28}
  window: sliding_window if use_sliding_window and layer_is('sliding_attention', i >= max_window_layers) else 0
  qkv_bias: true

qwen3:
  like: [qwen2]
  sizes: {head_dim: 128}
  qk_norm: per_head
  qkv_bias: attention_bias
  out_bias: attention_bias

_qwen_experts:
  sizes: {num_experts: 1, num_experts_per_tok: 1, moe_intermediate_size: 1}
  keys: {decoder_sparse_step: 1, mlp_only_layers: []}
  also_named: {num_experts: num_local_experts}
  let: {sparse: num_experts and i not in mlp_only_layers and (i + 1) % decoder_sparse_step == 0}
  d_ff: moe_intermediate_size if sparse else intermediate_size
  n_experts: num_experts if sparse else 0
  per_token: num_experts_per_tok

qwen2_moe:
  like: [qwen2, _qwen_experts]
  sizes: {hidden_size: 2048, intermediate_size: 5632, num_hidden_layers: 24, num_attention_heads: 16, num_key_value_heads: 16,
          num_experts: 60, num_experts_per_tok: 4, moe_intermediate_size: 1408, shared_expert_intermediate_size: 5632}
  keys: {qkv_bias: true}
  window: sliding_window if use_sliding_window and layer_is('sliding_attention', i % 2 == 0 and i < max_window_layers) else 0
  qkv_bias: qkv_bias
  d_shared: shared_expert_intermediate_size
  shared_gate: true

qwen3_moe:
  like: [qwen3, _qwen_experts]
  sizes: {hidden_size: 2048, intermediate_size: 6144, num_hidden_layers: 24, num_key_value_heads: 4,
          num_experts: 128, num_experts_per_tok: 8, moe_intermediate_size: 768}
  keys: {head_dim: null}
  window: sliding_window if use_sliding_window else 0

qwen2_5_vl_text:
  like: [qwen2]
  assumes_sizes: false
  sizes: {vocab_size: 152064, hidden_size: 8192, intermediate_size: 29568, num_hidden_layers: 80, num_attention_heads: 64,
          num_key_value_heads: 8}
  keys: {max_window_layers: 80}
  d_head: hidden_size / num_attention_heads

qwen2_5_vl:
  left_out: "'the vision encoder'"
  towers:
    - {like: [qwen2_5_vl_text], within: text_config, tied: "outer('tie_word_embeddings', False) or tie_word_embeddings"}

qwen3_vl_text: {like: [qwen3], assumes_sizes: false, window: 0}

qwen3_vl:
  left_out: "'the vision encoder'"
  towers: [{like: [qwen3_vl_text], within: text_config, tied: "outer('tie_word_embeddings', False)"}]

qwen3_5_text:
  like: [_llama]
  sizes: {vocab_size: 248320, hidden_size: 4096, intermediate_size: 12288, num_hidden_layers: 32, num_attention_heads: 16,
          num_key_value_heads: 4, head_dim: 256, linear_num_key_heads: 16, linear_num_value_heads: 32,
          linear_key_head_dim: 128, linear_value_head_dim: 128, linear_conv_kernel_dim: 4}
  keys: {full_attention_interval: 4}
  let: {linear: "layer_is('linear_attention', (i + 1) % full_attention_interval)"}
  mechanism: deltanet if linear else softmax
  n_heads: linear_num_value_heads if linear else num_attention_heads
  n_kv_heads: linear_num_key_heads if linear else num_key_value_heads
  d_head: linear_key_head_dim if linear else head_dim
  d_value: linear_value_head_dim if linear else 0
  d_kernel: linear_conv_kernel_dim if linear else 0
  positions: none if linear else rope
  d_rope: 0 if linear else turned(0.25, head_dim)
  qk_norm: none if linear else per_head
  output_gate: true

qwen3_5:
  left_out: "'the vision encoder'"
  towers: [{like: [qwen3_5_text], within: text_config, tied: "outer('tie_word_embeddings', False)"}]

qwen3_next:
  like: [qwen3_5_text, _qwen_experts]
  sizes: {shared_expert_intermediate_size: 1}
  d_shared: shared_expert_intermediate_size
  shared_gate: true

gemma:
  like: [_llama]
  sizes: {head_dim: 256}
  keys: {tie_word_embeddings: true, hidden_act: gelu_pytorch_tanh}

gemma2:
  like: [gemma]
  keys: {hidden_activation: gelu_pytorch_tanh, sliding_window: 4096, attn_logit_softcapping: 50.0}
  norm: sandwich
  activation: hidden_activation
  window: sliding_window if layer_is('sliding_attention', (i + 1) % 2) else 0
  softcap: attn_logit_softcapping

gemma3_text:
  like: [gemma2]
  sizes: {vocab_size: 262208, hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 26, num_attention_heads: 8,
          num_key_value_heads: 4}
  keys: {sliding_window_pattern: 6, use_bidirectional_attention: false}
  let: {reach: sliding_window // 2 if use_bidirectional_attention else sliding_window}
  causal: not use_bidirectional_attention
  window: reach if layer_is('sliding_attention', (i + 1) % sliding_window_pattern) else 0
  qk_norm: per_head
  softcap: 0

gemma3:
  left_out: "'the vision encoder'"
  towers: [{like: [gemma3_text], within: text_config, tied: "outer('tie_word_embeddings', True)"}]

gemma4_text:
  like: [gemma3_text]
  sizes: {vocab_size: 262144, num_hidden_layers: 30}
  keys: {sliding_window: 512, use_bidirectional_attention: '', global_head_dim: 512, num_global_key_value_heads: null,
         attention_k_eq_v: false, num_kv_shared_layers: 0, use_double_wide_mlp: false, hidden_size_per_layer_input: 256,
         vocab_size_per_layer_input: 262144, enable_moe_block: false}
  let:
    slides: layer_is('sliding_attention', (i + 1) % 6) and i < num_hidden_layers - 1
    is_global: not (slides or given('per_layer_config'))
    reuses: i >= num_hidden_layers - num_kv_shared_layers
    reach: sliding_window if use_bidirectional_attention != 'all' else sliding_window // 2 + 1
    head_size: global_head_dim if is_global else of_layer('head_dim')
    dense: intermediate_size * (2 if use_double_wide_mlp and reuses else 1)
  checks: [num_kv_shared_layers < num_hidden_layers]
  causal: use_bidirectional_attention != 'all'
  window: reach if slides else 0
  d_head: head_size
  d_rope: 0 if slides else turned(0.25, head_size)
  n_kv_heads: is_global and attention_k_eq_v and num_global_key_value_heads or of_layer('num_key_value_heads')
  value_norm: true
  keys_are_values: attention_k_eq_v and not slides
  reuses_kv: reuses
  d_ff: size('moe_intermediate_size') if enable_moe_block else dense
  n_experts: size('num_experts') if enable_moe_block else 0
  per_token: size('top_k_experts') if enable_moe_block else 0
  d_shared: dense
  branch_norms: true
  d_layer_input: hidden_size_per_layer_input
  n_layer_vocabulary: vocab_size_per_layer_input

gemma4:
  left_out: "'the vision and audio encoders' if outer('audio_config', {}) else 'the vision encoder'"
  towers: [{like: [gemma4_text], within: text_config, tied: "outer('tie_word_embeddings', True)"}]

_deepseek_experts:
  sizes: {n_routed_experts: 1, num_experts_per_tok: 1, n_shared_experts: 1, moe_intermediate_size: 1, first_k_dense_replace: 1}
  keys: {num_nextn_predict_layers: 1}
  left_out: "'the multi-token prediction layer' if num_nextn_predict_layers else ''"
  d_ff: moe_intermediate_size if i >= first_k_dense_replace else intermediate_size
  n_experts: n_routed_experts if i >= first_k_dense_replace else 0
  per_token: num_experts_per_tok
  d_shared: n_shared_experts * moe_intermediate_size
  routing: sigmoid

deepseek_v3:
  like: [_llama, _deepseek_experts]
  sizes: {q_lora_rank: 1, kv_lora_rank: 1, qk_nope_head_dim: 1, qk_rope_head_dim: 1, v_head_dim: 1}
  checks: ['num_key_value_heads in (0, num_attention_heads)']
  mechanism: latent
  d_head: qk_nope_head_dim
  d_rope: qk_rope_head_dim
  d_value: v_head_dim
  d_latent: kv_lora_rank
  d_query_latent: q_lora_rank

deepseek_v2:
  like: [deepseek_v3]
  sizes: {num_experts_per_tok: null}
  keys: {mlp_bias: false, num_nextn_predict_layers: 0}
  ffn_bias: mlp_bias
  routing: softmax

_glm:
  like: [_llama]
  d_head: head_dim or hidden_size // num_attention_heads
  d_rope: turned(0.5, head_dim or hidden_size // num_attention_heads)
  out_bias: false

glm4: {like: [_glm], sizes: {head_dim: 128}, keys: {attention_bias: true}, norm: sandwich}

glm4_moe:
  like: [_glm, _deepseek_experts]
  keys: {use_qk_norm: false}
  qk_norm: per_head if use_qk_norm else none

gpt_oss:
  like: [_llama]
  sizes: {head_dim: 64, num_local_experts: 1, num_experts_per_tok: 1}
  keys: {attention_bias: true, sliding_window: 128}
  window: sliding_window if layer_is('sliding_attention', (i + 1) % 2) else 0
  sinks: true
  n_experts: num_local_experts
  per_token: num_experts_per_tok
  expert_bias: true

gpt2:
  like: [_decoder, _biased]
  assumes_sizes: true
  sizes: {vocab_size: 50257, n_embd: 768, n_layer: 12, n_head: 12, n_positions: 1024}
  keys: {tie_word_embeddings: true, n_inner: null, activation_function: gelu_new, add_cross_attention: false}
  heads: {DoubleHeadsModel: [vocabulary, [choice]]}
  n_layers: n_layer
  d_model: n_embd
  n_heads: n_head
  d_head: n_embd / n_head
  d_ff: n_inner or 4 * n_embd
  activation: activation_function
  added_positions: learned
  n_positions: n_positions
  cross_attends: add_cross_attention

gpt_neox:
  like: [_decoder, _biased]
  sizes: {intermediate_size: 1}
  keys: {hidden_act: gelu, use_parallel_residual: true, attention_bias: true, rotary_pct: 0.25}
  parallel_norms: 2 if use_parallel_residual else 0
  added_positions: none
  positions: rope
  d_rope: turned(rotary_pct, hidden_size // num_attention_heads)
  qkv_bias: attention_bias
  out_bias: attention_bias

falcon:
  like: [_decoder, _biased]
  keys: {tie_word_embeddings: true, activation: gelu, ffn_hidden_size: null, bias: false, alibi: false, multi_query: true,
         num_kv_heads: null, new_decoder_architecture: false, parallel_attn: true, num_ln_in_parallel_attn: null}
  also_named: {hidden_size: n_embed}
  checks: [parallel_attn or not new_decoder_architecture, num_ln_in_parallel_attn <= 1 + new_decoder_architecture]
  parallel_norms: parallel_attn and (num_ln_in_parallel_attn or 1 + new_decoder_architecture)
  added_positions: none
  positions: "'alibi' if alibi else rope"
  n_kv_heads: num_kv_heads if new_decoder_architecture else 1 if multi_query else 0
  d_ff: ffn_hidden_size or 4 * hidden_size
  activation: activation
  qkv_bias: bias
  out_bias: bias
  ffn_bias: bias

opt:
  like: [_decoder, _biased]
  sizes: {ffn_dim: 1, max_position_embeddings: 1}
  keys: {tie_word_embeddings: true, activation_function: relu, word_embed_proj_dim: null, enable_bias: true,
         do_layer_norm_before: true, _remove_final_layer_norm: false, layer_norm_elementwise_affine: true}
  stem: [tokens, widen, positions]
  heads:
    Model: [narrow]
    ForCausalLM: [narrow, vocabulary]
    ForSequenceClassification: [narrow, score]
    ForQuestionAnswering: [narrow, span]
  norm: pre if do_layer_norm_before else post
  norm_weight: layer_norm_elementwise_affine
  norm_bias: layer_norm_elementwise_affine
  final_norm: not _remove_final_layer_norm
  d_embedding: word_embed_proj_dim
  added_positions: learned
  n_positions: max_position_embeddings + 2
  d_ff: ffn_dim
  activation: activation_function
  qkv_bias: enable_bias
  out_bias: enable_bias
  ffn_bias: enable_bias

# ---------------------------------------------------------------- Encoders

_encoder:
  like: [_base, _biased]
  sizes: {intermediate_size: 1, max_position_embeddings: 1}
  keys: {tie_word_embeddings: true, hidden_act: gelu}
  name: encoder
  stem: [tokens, segments, positions, norm]
  added_positions: learned
  n_positions: max_position_embeddings
  vocabulary_bias: true
  default_head: Model
  heads:
    Model: []
    ForMaskedLM: [transform, vocabulary]
    ForSequenceClassification: [dense, labels]
    ForTokenClassification: [labels]
    ForMultipleChoice: [dense, choice]
    ForQuestionAnswering: [span]

_may_decode:
  keys: {is_decoder: false, add_cross_attention: false, type_vocab_size: 2}
  name: decoder if is_decoder else encoder
  causal: is_decoder
  cross_attends: is_decoder and add_cross_attention
  n_segments: type_vocab_size
  heads: {ForCausalLM: [transform, vocabulary], LMHeadModel: [transform, vocabulary]}

bert:
  like: [_encoder, _may_decode]
  assumes_sizes: true
  sizes: {vocab_size: 30522, hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, num_attention_heads: 12,
          max_position_embeddings: 512}
  keys: {position_embedding_type: absolute}
  let: {absolute: "position_embedding_type in ('', 'absolute')"}
  # transformers 5 no longer builds the relative variants, so there is no model to hold their counts to.
  is_countable: absolute
  added_positions: learned if absolute else none
  positions: none if absolute else relative
  heads:
    Model: [[dense]]
    ForPreTraining: [transform, vocabulary, [dense, pair]]
    ForNextSentencePrediction: [dense, pair]

roberta: {like: [bert], sizes: {vocab_size: 50265}}
xlm-roberta: {like: [bert]}
camembert: {like: [bert]}

distilbert:
  like: [_encoder]
  sizes: {dim: 1, hidden_dim: 1, n_layers: 1, n_heads: 1}
  keys: {activation: gelu, sinusoidal_pos_embds: false}
  n_layers: n_layers
  d_model: dim
  n_heads: n_heads
  d_head: dim / n_heads
  d_ff: hidden_dim
  activation: activation
  added_positions: sinusoidal if sinusoidal_pos_embds else learned

mpnet:
  like: [_encoder]
  keys: {relative_attention_num_buckets: 32}
  heads: {Model: [[dense]]}
  positions: relative
  n_offsets: relative_attention_num_buckets

electra:
  like: [_encoder, _may_decode]
  sizes: {embedding_size: 1}
  stem: [tokens, segments, positions, norm, widen_with_bias]
  heads: {ForPreTraining: [dense, replaced]}
  d_embedding: embedding_size

deberta-v2:
  like: [_encoder]
  keys: {type_vocab_size: 0, embedding_size: null, attention_head_size: null, position_biased_input: true, conv_kernel_size: 0,
         relative_attention: false, max_relative_positions: -1, position_buckets: -1, share_att_key: false, norm_rel_ebd: none}
  let:
    reach: position_buckets if position_buckets > 0 else max(0, max_relative_positions) or max_position_embeddings
    n_terms: names('pos_att_type', 'c2p') + names('pos_att_type', 'p2c')
  stem: [tokens, segments, positions, widen, norm]
  d_embedding: embedding_size
  n_segments: type_vocab_size
  added_positions: learned if position_biased_input else none
  d_head: attention_head_size or hidden_size / num_attention_heads
  positions: disentangled if relative_attention and n_terms else none
  n_position_maps: (relative_attention and not share_att_key) * n_terms
  n_offsets: 2 * reach if relative_attention else 0
  offset_norm: names('norm_rel_ebd', 'layer_norm')
  d_side_kernel: conv_kernel_size

modernbert:
  like: [_encoder]
  keys: {hidden_activation: gelu, norm_bias: false, attention_bias: false, mlp_bias: false, decoder_bias: true,
         classifier_bias: false, local_attention: 128, global_attn_every_n_layers: 3}
  heads:
    ForSequenceClassification: [transform, labels]
    ForTokenClassification: [transform, labels]
    ForMultipleChoice: [transform, choice]
    ForQuestionAnswering: [transform, span]
  norm: pre
  first_norm: i > 0
  norm_bias: norm_bias
  added_positions: none
  n_positions: 0
  positions: rope
  window: local_attention // 2 if layer_is('sliding_attention', i % global_attn_every_n_layers) else 0
  activation: hidden_activation
  gated: true
  qkv_bias: attention_bias
  out_bias: attention_bias
  ffn_bias: mlp_bias
  vocabulary_bias: decoder_bias
  dense_bias: classifier_bias

# ---------------------------------------------------------------- Images

_image:
  like: [_encoder]
  keys: {num_channels: 3}
  norm: pre
  n_vocabulary: 0
  n_channels: num_channels
  patch: sides('patch_size')
  n_positions: 1 + (sides('image_size')[0] // sides('patch_size')[0]) * (sides('image_size')[1] // sides('patch_size')[1])

vit:
  like: [_image]
  sizes: {image_size: 224, patch_size: 16}
  keys: {qkv_bias: true, head_dim: null, pooler_output_size: null}
  stem: [patches, class, positions]
  heads: {Model: [[dense]], ForImageClassification: [labels]}
  d_head: head_dim or hidden_size / num_attention_heads
  qkv_bias: qkv_bias
  d_dense: pooler_output_size

clip_vision_model:
  like: [_image]
  sizes: {hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, num_attention_heads: 12, image_size: 224, patch_size: 32}
  keys: {hidden_act: quick_gelu}
  stem: [patches, class, positions, norm]
  heads: {ModelWithProjection: [projection]}
  patch_bias: false
  d_dense: outer('projection_dim', 512)

clip_text_model:
  like: [_encoder]
  sizes: {vocab_size: 49408, hidden_size: 512, intermediate_size: 2048, num_hidden_layers: 12, num_attention_heads: 8,
          max_position_embeddings: 77}
  keys: {hidden_act: quick_gelu}
  stem: [tokens, positions]
  heads: {ModelWithProjection: [projection]}
  norm: pre
  causal: true
  d_dense: outer('projection_dim', 512)

clip:
  towers:
    - like: [clip_vision_model]
      within: vision_config
      name: image
      heads: {Model: [projection], ForImageClassification: [labels]}
    - like: [clip_text_model]
      within: text_config
      name: text
      heads: {Model: [projection], ForImageClassification: []}
      present: task == 'Model'

# ---------------------------------------------------------------- Encoders with decoders

t5:
  like: [_decoder]
  assumes_sizes: true
  sizes: {vocab_size: 32128, d_model: 512, d_kv: 64, d_ff: 2048, num_layers: 6, num_heads: 8}
  keys: {tie_word_embeddings: true, feed_forward_proj: relu, num_decoder_layers: null, relative_attention_num_buckets: 32}
  default_head: ForConditionalGeneration
  heads: {EncoderModel: [], ForSequenceClassification: [dense, labels]}
  norm_name: RMSNorm   # T5LayerNorm has no bias and subtracts no mean.
  d_model: d_model
  n_heads: num_heads
  d_head: d_kv
  d_ff: d_ff
  activation: feed_forward_proj.removeprefix('gated-')
  gated: feed_forward_proj.startswith('gated-')
  added_positions: none
  positions: relative
  n_offsets: relative_attention_num_buckets
  towers:
    - {name: encoder, causal: false, n_layers: num_layers}
    - {n_layers: num_decoder_layers or num_layers, shares_embedding: true, cross_attends: true,
       present: "task not in ('EncoderModel', 'ForTokenClassification')"}

mt5:
  like: [t5]
  sizes: {vocab_size: 250112, d_ff: 1024, num_layers: 8, num_heads: 6}
  keys: {feed_forward_proj: gated-gelu}

bart:
  like: [_decoder, _biased]
  sizes: {d_model: 1, max_position_embeddings: 1, encoder_layers: 1, encoder_attention_heads: 1, encoder_ffn_dim: 1,
          decoder_layers: 1, decoder_attention_heads: 1, decoder_ffn_dim: 1}
  keys: {tie_word_embeddings: true, activation_function: gelu}
  stem: [tokens, positions, norm]
  default_head: ForConditionalGeneration
  heads: {ForSequenceClassification: [dense, labels]}
  n_labels: labels(3)
  spare_table: not tie_word_embeddings and task != 'ForCausalLM'
  norm: post
  d_model: d_model
  activation: activation_function
  added_positions: learned
  n_positions: max_position_embeddings + 2
  towers:
    - &encoder {name: encoder, causal: false, n_layers: encoder_layers, d_ff: encoder_ffn_dim, present: task != 'ForCausalLM',
                n_heads: encoder_attention_heads, d_head: d_model / encoder_attention_heads}
    - &decoder {cross_attends: true, shares_embedding: tie_word_embeddings and task != 'ForCausalLM',
                n_layers: decoder_layers, d_ff: decoder_ffn_dim,
                n_heads: decoder_attention_heads, d_head: d_model / decoder_attention_heads}

whisper:
  like: [bart]
  sizes: {num_mel_bins: 1, max_source_positions: 1, max_target_positions: 1}
  keys: {classifier_proj_size: 256}
  heads: {ForAudioClassification: [dense, labels]}
  n_labels: labels(2)
  spare_table: false
  d_dense: classifier_proj_size
  norm: pre
  key_bias: false
  towers:
    - {<<: *encoder, stem: [audio, positions], n_vocabulary: 0, n_channels: num_mel_bins,
       added_positions: sinusoidal, n_positions: max_source_positions}
    - {<<: *decoder, stem: [tokens, positions], n_positions: max_target_positions, shares_embedding: false,
       present: task != 'ForAudioClassification'}
