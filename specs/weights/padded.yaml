# Byte-level tokens are decoded, a newline is shown, and the padding is trimmed. The weights are made up.
kind: heatmap
title: Illustrative weights
tokens: [Un, ĠcafÃ©, Ċ, '<pad>']
weights:
  - [1, 0, 0, 0]
  - [0.3, 0.7, 0, 0]
  - [0.2, 0.5, 0.3, 0]
  - [0.3, 0.4, 0.3, 0]
mask: causal
show_values: true
