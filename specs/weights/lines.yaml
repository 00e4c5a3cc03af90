# Two columns of tokens joined by weighted lines, a colour per head. `view: arcs` uses one row instead.
# The figure says how much weight went to the dropped tokens. A repeated word is {token: the, occurrence: 2}.
kind: lines
data: ../data/bert_bank.npz
layer: 3
head: [9, 10]
focus: bank
drop: special
min_weight: 0.02
