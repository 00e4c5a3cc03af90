# Exactly one column wide. Its text is the same size as that of method.yaml.
extends: style.yaml
kind: heatmap
data: ../data/bert_bank.npz
layer: 3
head: 10
