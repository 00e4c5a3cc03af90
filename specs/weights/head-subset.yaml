# Some layers and heads, numbered as in the model, on a square-root scale.
kind: head-grid
data: ../data/gpt2_animal.npy
tokens: ../data/gpt2_animal_tokens.txt
layer: [0, 4, 11]
head: [0, 1, 3, 10]
mask: causal
color_scale: {type: sqrt}
highlight: [{layer: 4, head: 3, label: it → animal}, {layer: 0, head: 1, label: each token to itself}]
