# Running text, each token shaded by the weight that one query gives it.
kind: shaded-text

# For a real model, replace these two with: data: attention.npz, layer: 3, head: 10, focus: bank
tokens: [we, sat, on, the, river, bank]
weights: [0.05, 0.15, 0.05, 0.05, 0.5, 0.2]

# drop: special
# renormalize: true
# width: 8cm
