# Two streams with cross-attention both ways, as in ViLBERT: each reads the other's keys and values.
kind: flow
stack:
  - row:
      - stack:
          - {text: Image regions}
          - title: Vision
            repeat: N
            stack:
              - {id: vision, block: Self-attention, role: attention}
              - {id: sees-text, block: Cross-attention, role: attention, ports: {q: $Q$, kv: '$K, V$'}}
              - {block: Feed-forward, role: ffn}
      - stack:
          - {text: Words}
          - title: Text
            repeat: N
            side: right
            stack:
              - {id: text, block: Self-attention, role: attention}
              - {id: sees-vision, block: Cross-attention, role: attention, ports: {kv: '$K, V$', q: $Q$}}
              - {block: Feed-forward, role: ffn}
  - {block: Fusion}
  - {text: Answer}
wires:
  - {from: vision, to: sees-vision.kv}
  - {from: text, to: sees-text.kv}
