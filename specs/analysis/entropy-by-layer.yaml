# A point for each head and a line for their mean, with layers along the bottom.
kind: head-scores
data: ../data/bert_bank.npz
score: entropy
view: layers
width: 8cm
