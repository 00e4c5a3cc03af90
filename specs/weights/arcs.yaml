# Arcs over one row: each query's strongest key, with the special tokens dropped and layers counted from 1.
kind: lines
view: arcs
data: ../data/bert_bank.npz
layer: 3
head: 10
drop: special
top_k: 1
index_base: 1
