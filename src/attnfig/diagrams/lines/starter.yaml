# Weighted lines from queries to keys.
kind: lines

# For a real model, replace these two with: data: attention.npz, layer: 3, head: [9, 10]
tokens: [the, river, bank]
weights:
  - [0.8, 0.1, 0.1]
  - [0.2, 0.7, 0.1]
  - [0.1, 0.6, 0.3]

view: columns   # or arcs
focus: bank     # without it, every query has its lines
# min_weight: 0.05
