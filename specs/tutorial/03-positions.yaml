# Attention ignores order, so each position adds a pattern of its own.
kind: panels
title: 3. Each position adds a pattern of its own
columns: 1
panels:
  - {kind: positional-encoding, title: Waves of many lengths, length: 24, d_model: 48}
  - kind: embedding
    title: The same for three tokens and four dimensions
    sentences: [the river bank]
    vocabulary: [bank, money, of, river, the]
    E: [[1, 1, 0, 0], [2, 0, 0, -1], [0, 0, -1, 0], [0, 2, 0, 0], [0, 0, 1, -1]]
    show: positions
