# One query, picked by its occurrence, in two layers. Its weights are printed under the keys.
kind: lines
view: arcs
data: ../data/bert_bank.npz
layer: [2, 3]
head: mean
focus: {token: the, occurrence: 2}
