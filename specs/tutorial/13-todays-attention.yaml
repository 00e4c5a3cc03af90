# The sixth figure, as Llama has it: RMSNorm first, RoPE, and one key head for two query heads.
kind: steps
title: 13. Attention normalizes first, rotates, and shares keys and values
tokens: [the, river, bank]
X: [[0, 0, 1, -1], [0, 2, 0, 0], [1, 1, 0, 0]]   # from the second figure, with no positions added
n_heads: 2
n_kv_heads: 1
encoding: rope
mask: causal
norm: pre
norm_type: rms
seed: 4
