# A vision transformer, with the shape of each tensor on its wire.
kind: flow
stack:
  - {text: Image, shape: '$224 \times 224 \times 3$'}
  - {block: Cut into patches, subtitle: '16 × 16 pixels each', shape: '$196 \times 768$'}
  - {block: Linear projection, role: embedding}
  - {op: concat, side_input: {block: '[CLS]', role: embedding}}
  - {op: add, side_input: {block: Positions, role: embedding}, shape: '$197 \times 768$'}
  - title: Encoder
    repeat: 12
    stack:
      - residual:
          - {block: LayerNorm, role: norm}
          - {block: Multi-head attention, role: attention, ports: {q: $Q$, k: $K$, v: $V$}}
      - residual:
          - {block: LayerNorm, role: norm}
          - {block: MLP, role: ffn}
  - {block: LayerNorm, role: norm}
  - {block: 'Take [CLS]', shape: '$768$'}
  - {block: MLP head, role: linear}
  - {text: Class}
