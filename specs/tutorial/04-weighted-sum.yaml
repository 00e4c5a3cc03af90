# The idea behind attention: a word's new vector is a mixture of the vectors around it.
kind: matmul
title: 4. A row of weights mixes the rows of a matrix
tokens: [the, river, bank]
A: [[0.1, 0.6, 0.3]]
B: [[0, 1, 1, 0], [0.8, 2.5, 0, 1], [1.9, 0.6, 0, 1]]   # from the third figure, rounded
view: rows
edit:
  A: {label: '$A$, weights for “bank”'}
  B: {label: '$B$, the tokens’ vectors'}
  product: {label: '$AB$, the new “bank”'}
