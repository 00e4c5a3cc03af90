# The queries come from the translation so far, and the keys and values from the encoder's output.
kind: steps
title: 8. In cross-attention, the translation reads the source
tokens: [la, rive]
memory: [the, river, bank]
d_model: 4
d_head: 2
seed: 1
