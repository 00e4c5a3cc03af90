# Every query of a cross-attention, with the tokenizer's own markers kept.
kind: lines
data: {file: ../data/t5_en_fr_cross.json, array: cross_attention, layer_numbers: [2, 3, 4, 5]}
layer: 4
head: max
clean: false
min_weight: 0.25
