# One wire fans out to a row, rows of one length pair off, and a block widens to take them all in.
kind: flow
direction: down
title: Three projections of one input
alt: The input X is projected to Q, K and V, which attention combines.
stack:
  - {text: '$X \in \mathbb{R}^{n \times d}$'}
  - row:
      - {block: '$W_Q$', role: query}
      - {block: '$W_K$', role: key}
      - {block: '$W_V$', role: value}
  - row: [{text: $Q$, role: query}, {text: $K$, role: key}, {text: $V$, role: value}]
  - {block: '$\operatorname{softmax}\left(\frac{QK^\top}{\sqrt{d_k}}\right) V$', role: attention}
  - {text: $Z$}
