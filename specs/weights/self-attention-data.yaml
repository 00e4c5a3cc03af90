# The self-attention figure with a real model's weights.
kind: self-attention
data: ../data/bert_bank.npz
layer: 3
head: mean
renormalize: true
focus: bank
crop: {key: [bank, river]}
show_values: true
