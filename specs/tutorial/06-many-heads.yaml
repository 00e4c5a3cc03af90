# Each head has its own share of Q, K and V, and so its own weights.
kind: steps
title: 6. Several heads attend in different ways at once
tokens: [the, river, bank]
X: [[0, 1, 1, 0], [0.8, 2.5, 0, 1], [1.9, 0.6, 0, 1]]   # from the third figure, rounded
n_heads: 2
seed: 3
