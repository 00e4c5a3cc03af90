# Running text that wraps to the width. The pieces of a word stay together, and later tokens are masked.
kind: shaded-text
data: ../data/gpt2_animal.npy
tokens: ../data/gpt2_animal_tokens.txt
layer: 4
head: 3
focus: it
mask: causal
width: 6cm
callouts:
  - {at: token-1, text: What “it” stands for.}
