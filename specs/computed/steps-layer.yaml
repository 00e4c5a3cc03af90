# The whole layer in numbers, with a bias on the values and an output projection.
kind: steps
tokens: [the, river, bank]
X: [[1, 0, 0.5], [0, 2, -1], [1, 1, 0]]
b_V: [0.5, 0, -0.5]
W_O: [[1, 0, 0], [0, 1, 1], [-1, 0, 1]]
d_ff: 4
full_layer: true
