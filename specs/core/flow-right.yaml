# In a flow that runs sideways, notes go over and under it. Text flips to white on a dark fill.
kind: flow
direction: right
stack:
  - {text: tokens}
  - {id: embed, block: Embedding, role: embedding}
  - row:
      - {id: first, block: Head 1, role: attention}
      - {block: Head 2, role: attention}
      - ...
      - {block: Head $h$, role: attention}
  - {id: mix, block: Mix, fill: '#1f4e79'}
  - {text: logits}
callouts:
  - {at: embed, text: One row of a table for each token.}
  - {at: first, text: 'Each head has width $d/h$.'}
  - {at: mix, text: Joins the heads again., fill: lightyellow}
