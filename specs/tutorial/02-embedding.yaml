# Each id picks a row of a learned matrix.
kind: embedding
title: 2. Each id picks a row of the embedding matrix
sentences: [the river bank]
vocabulary: [bank, money, of, river, the]
E: [[1, 1, 0, 0], [2, 0, 0, -1], [0, 0, -1, 0], [0, 2, 0, 0], [0, 0, 1, -1]]
show: lookup
