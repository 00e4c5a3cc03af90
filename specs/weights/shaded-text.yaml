# The sentence as running text, each token shaded by the weight that one query gives it.
kind: shaded-text
data: ../data/mbert_zh.npz
layer: 5
head: mean
focus: 银
drop: special
renormalize: true
