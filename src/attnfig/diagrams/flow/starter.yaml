# A block diagram. The items of a stack are wired in order; a row sets its items side by side.
kind: flow

direction: up   # or down, left, right
stack:
  - text: '$x$'   # maths goes between dollars, in single quotes
  - row:
      - {block: '$W_Q$', role: query}   # a role gives the color; fill: '#fc9' gives any other
      - {block: '$W_K$', role: key}
      - {block: '$W_V$', role: value}
  - {id: attention, block: Attention, role: attention}
  - {block: '$W_O$', role: linear}
  - text: '$y$'

callouts:
  - {at: attention, text: Notes wrap and place themselves.}
