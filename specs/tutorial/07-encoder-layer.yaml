# What follows attention in a layer.
kind: steps
title: 7. An encoder layer adds residuals, norms and a feed-forward
tokens: [the, river, bank]
X: [[0, 1, 1, 0], [0.8, 2.5, 0, 1], [1.9, 0.6, 0, 1]]   # from the third figure, rounded
n_heads: 2
seed: 3
d_ff: 6
full_layer: true
show: [X, output, residual-1, norm-1, W_1, hidden, W_2, ffn, residual-2, norm-2]
