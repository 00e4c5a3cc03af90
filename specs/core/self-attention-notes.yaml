# Words with an ellipsis, a repeated word as the focus, labels of one's own, and notes on parts.
kind: self-attention
title: Who is “the” about?
tokens: ['[CLS]', the, cat, ..., the, '<eos>']
focus: {token: the, occurrence: 2}
labels:
  input: ''
  score: '$q_{#2} \cdot k_{#1}$'
  weight: '$w_{#1}$'
  value: '$W_V$'
  output: '$z_{#2}$'
weights: [0.05, 0.1, 0.7, 0.1, 0.05]
callouts:
  - {at: weights, text: A softmax makes the weights sum to 1.}
  - {at: sum, text: Mostly the value of “cat”.}
