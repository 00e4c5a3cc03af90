# A prefix language model: the prompt sees all of itself, and the answer is causal.
kind: mask
tokens: [Translate, 'cat', ':', le, petit, chat, </s>]
mask: {causal: true, prefix: 3}
spans:
  - {axis: key, from: Translate, to: ':', label: prompt}
  - {axis: key, from: le, to: </s>, label: answer}
highlight: {query: petit, label: the row of “petit”}
