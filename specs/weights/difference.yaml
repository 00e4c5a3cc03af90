# One head minus another, on a diverging scale, cropped and with keys as rows.
kind: heatmap
data: ../data/bert_bank.npz
layer: 3
head: 10
minus: {head: 9}
crop: {query: [arrived, river], key: [{index: 2}, river]}
transpose: true
show_values: {above: 0.1}
spans:
  - {axis: query, from: at, to: bank, label: where}
  - {axis: key, from: after, to: river, label: when}
highlight:
  - {query: bank, label: the query “bank”}
