# The row of "bank" starts 0.46, 0.04 and ends with 0.16. The bar's name is the author's, and the small print is
# in the format caption, not on the figure.
kind: heatmap
data: ../data/bert_bank.npz
layer: rollout
color_scale: {label: Rollout}
show_small_print: false
