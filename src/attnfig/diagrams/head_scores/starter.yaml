# One number for each head. With `data` and `score` in place of `values`, it is computed from a model's weights.
kind: head-scores

values:   # a row for each layer
  - [0.05, 0.10, 0.02, 0.08]
  - [0.12, 0.91, 0.07, 0.15]
  - [0.34, 0.20, 0.76, 0.11]
# data: attention.npz
# score: induction   # or entropy, distance, self, previous, first, {query: it, key: animal}

view: map            # or layers
color_scale: {label: Illustrative score}
show_values: {above: 0.5}
