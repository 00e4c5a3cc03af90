# Attention computes those weights from the words themselves.
kind: steps
title: 5. One head computes the weights from the tokens
tokens: [the, river, bank]
X: [[0, 1, 1, 0], [0.8, 2.5, 0, 1], [1.9, 0.6, 0, 1]]   # from the third figure, rounded
W_Q: [[1, 0], [0, 0], [0, 1], [0, 0]]
W_K: [[0, 0], [1, 0], [0, 1], [-1, 0]]
W_V: [[1, 0], [0, 1], [0, 0], [0, 0]]
focus: bank
