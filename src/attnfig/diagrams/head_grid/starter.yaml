# A small map for each layer and head.
kind: head-grid

# For a real model, replace these two with: data: attention.npz
tokens: [river, bank]
weights:   # by layer, head, query and key
  - [[[0.9, 0.1], [0.2, 0.8]], [[0.5, 0.5], [0.4, 0.6]]]
  - [[[0.3, 0.7], [0.9, 0.1]], [[0.1, 0.9], [0.2, 0.8]]]

# layer: [0, 1]   # by default all of them; so for head
highlight:
  - {layer: 1, head: 0, label: bank → river}
