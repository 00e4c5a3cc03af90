# bank -> river is 0.96. Its table in the numbers file has the id `weights`.
kind: heatmap
data: ../data/bert_bank.npz
layer: 3
head: 10          # or mean, max
show_values: {above: 0.3}   # or true
highlight: {query: bank, key: river}
width: 8cm
