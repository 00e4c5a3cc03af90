# The decoder's last vector is compared with every token's embedding.
kind: embedding
title: 10. The last vector becomes probabilities over the vocabulary
sentences: [la rive du]
vocabulary: [argent, banque, du, fleuve, la, rive]
E: [[2, 0, 0, -1], [1, 0, 0, 0], [0, 0, -1, 0], [0, 2, 0, 0], [0, 0, 1, -1], [0, 1, 0, 1]]
vector: [0.2, 1.6, -0.3, 0.4]
show: unembed
