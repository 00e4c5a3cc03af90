# Attention weights as a matrix: rows are queries, and columns are keys.
kind: heatmap

# For a real model, replace these two with: data: attention.npz, layer: 3, head: 10
tokens: [the, river, bank]
weights:
  - [0.8, 0.1, 0.1]
  - [0.2, 0.7, 0.1]
  - [0.1, 0.6, 0.3]

show_values: true   # or {above: 0.3}
highlight: {query: bank, key: river}
# mask: causal
# color_scale: {type: sqrt, map: viridis}
