# Wires from one source make one tree, with a label on each branch: the block of a diffusion transformer.
kind: flow
stack:
  - row:
      - stack:
          - {text: Tokens}
          - title: DiT block
            repeat: N
            stack:
              - residual:
                  - {block: LayerNorm, role: norm}
                  - {id: shift-1, block: Scale and shift, role: scale}
                  - {block: Self-attention, role: attention}
                  - {id: gate-1, op: multiply}
              - residual:
                  - {block: LayerNorm, role: norm}
                  - {id: shift-2, block: Scale and shift, role: scale}
                  - {block: Feed-forward, role: ffn}
                  - {id: gate-2, op: multiply}
          - {text: ''}
      - stack: [{text: Condition}, {id: mlp, block: MLP, role: ffn}]
wires:
  - {from: mlp, to: shift-1, label: '$\gamma_1, \beta_1$'}
  - {from: mlp, to: gate-1, label: '$\alpha_1$'}
  - {from: mlp, to: shift-2, label: '$\gamma_2, \beta_2$'}
  - {from: mlp, to: gate-2, label: '$\alpha_2$'}
