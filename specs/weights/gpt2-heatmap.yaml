# it -> animal is 0.85. No Ġ is shown. Cells are masked only because the spec says so.
kind: heatmap
data:
  file: ../data/gpt2_animal.npy
  axes: [layer, batch, head, query, key]
tokens: ../data/gpt2_animal_tokens.txt
batch: 0
layer: 4
head: 3
mask: causal
color_scale: {type: sqrt}
