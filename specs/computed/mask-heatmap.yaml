# What is left of a real head inside a window, with [CLS] as a global token.
kind: heatmap
data: ../data/bert_bank.npz
layer: 3
head: 10
mask: {window: 3, global: [0]}
renormalize: true
width: 7.5cm
