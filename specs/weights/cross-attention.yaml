# 14 French pieces by 16 English ones, merged into words; rows still sum to 1. The file holds layers 2 to 5.
kind: heatmap
data: {file: ../data/t5_en_fr_cross.json, array: cross_attention, layer_numbers: [2, 3, 4, 5]}
queries: {array: target_tokens}
keys: {array: source_tokens}
layer: 4
head: mean
merge: words
spans:
  - {axis: key, from: {index: 0}, to: {index: 4}, label: prompt}   # both ends included
