kind: flow
direction: right
stack:
  - {text: $x$}
  - {block: Embed, role: embedding}
  - repeat: 12
    stack:
      - residual:
          - {block: Norm, role: norm}
          - {block: Sparse attention, role: attention, subtitle: top two blocks}
  - {block: Head, role: linear}
  - {text: $y$}
