# `width` is never exceeded: gaps shrink and notes wrap, and the text keeps its size.
kind: scaled-dot-product
width: 7cm
show_mask: false
callouts:
  - {at: scores, text: '$QK^\top$ compares every query with every key.'}
  - {at: softmax, text: Each row now sums to 1.}
  - {at: output, text: Each output row is a weighted sum of the values.}
