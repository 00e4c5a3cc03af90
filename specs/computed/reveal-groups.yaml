# Five frames. The fan grows branch by branch, and each note comes with its target.
kind: flow
theme: slides
stack:
  - {id: x, text: '$X$'}
  - id: layer
    title: One head
    stack:
      - row:
          - {id: q, block: '$W_Q$', role: query}
          - {id: k, block: '$W_K$', role: key}
          - {id: v, block: '$W_V$', role: value}
      - {id: attention, block: Attention, role: attention, shape: '$n \times d_v$'}
  - {id: output, text: Output}
callouts:
  - {at: q, text: What a token looks for.}
  - {at: v, text: What it passes on.}
reveal: [x, q, k, v, [attention, output]]
