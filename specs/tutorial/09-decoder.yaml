# The decoder may not look ahead.
kind: panels
title: 9. The decoder writes one token at a time
panels:
  - {kind: transformer, title: The whole model, input: the river bank, emphasize: [decoder-attention]}
  - {kind: mask, title: Its self-attention is causal, tokens: [<s>, la, rive, du, fleuve], mask: causal}
