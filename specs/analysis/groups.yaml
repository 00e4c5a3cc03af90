# Three rows and three columns, whose rows sum to 1, for the mean of four heads from three layers.
kind: heatmap
data: ../data/gpt2_repeat.npz
head: {mean: [L5/H1, L5/H5, L6/H9, L7/H10]}
groups:
  first copy: [{index: 1}, {index: 8}]
  second copy: [{index: 9}, {index: -1}]
mask: causal
show_values: true
