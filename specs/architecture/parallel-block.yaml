# Attention and feed-forward side by side on one normalized input, as in GPT-J and PaLM.
kind: flow
stack:
  - {text: '$x$'}
  - title: Parallel block
    repeat: L
    stack:
      - residual:
          - {block: LayerNorm, role: norm}
          - row:
              - {block: Attention, role: attention, ports: {q: $Q$, k: $K$, v: $V$}}
              - stack:
                  - {block: Linear, role: linear}
                  - {block: GELU, role: ffn}
                  - {block: Linear, role: linear}
            align: center
          - {op: add}
  - {text: '$y$'}
