# Frames and residuals nest. A wire may run backwards, and a flow sideways.
kind: flow
direction: right
stack:
  - {text: '$x$', shape: '$n \times d$'}
  - title: Stage
    repeat: 4
    stack:
      - residual:
          - {id: first, block: Norm, role: norm}
          - title: Block
            repeat: 2
            stack:
              - residual: [{block: Conv, role: linear}, {block: GELU, role: ffn}]
          - ...
          - {block: Heads, role: attention, copies: 8}
        join: {block: Gate}
  - {id: halt, block: 'Halt?'}
  - {text: '$y$'}
wires:
  - {from: halt, to: first, label: think again, dashed: true, side: bottom}
