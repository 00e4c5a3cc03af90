# Where "it" looks in one head of GPT-2. A line is as wide as its weight, and its key is shaded to match.
kind: lines
data: ../data/gpt2_animal.npy
tokens: ../data/gpt2_animal_tokens.txt
layer: 4
head: 3
mask: causal
focus: it
