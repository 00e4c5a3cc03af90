# The rest of the same layer. No norm lies on the residual path.
kind: steps
title: 14. A gate chooses what the feed-forward passes on
tokens: [the, river, bank]
X: [[0, 0, 1, -1], [0, 2, 0, 0], [1, 1, 0, 0]]
n_heads: 2
n_kv_heads: 1
encoding: rope
mask: causal
norm: pre
norm_type: rms
seed: 4
full_layer: true
activation: swiglu
d_ff: 5
decimals: 1
show: [X, output, residual-1, norm-2, W_1, up, W_gate, gate, hidden, W_2, ffn, residual-2]
edit:
  output: {label: attention output}
  gate: {fill: teal!25}
