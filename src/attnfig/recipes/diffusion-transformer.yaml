# A diffusion transformer and its adaLN-Zero block (Peebles and Xie, 2023)
# The timestep and the class are not tokens. They set a scale, a shift and a gate in each half of each block.
kind: flow
alt: >-
  A noised latent is cut into patch tokens, which pass through N blocks to predict the noise. In a block, the
  timestep and class give a scale and shift after each norm, and a gate before each residual sum.
styles:
  given: {fill: teal!25, outline: teal}
  set: {style: given, form: bar, legend: Set by timestep and class}
components:
  half:   # of a block
    params: {n: 1, name: Self-attention, role: attention}
    body:
      side: left
      residual:
        - {block: LayerNorm, role: norm, form: bar}
        - {id: shift<n>, block: 'Scale, shift', style: set}
        - {block: <name>, role: <role>}
        - {id: gate<n>, block: Gate, style: set}
grid:
  - [~, {id: noise, cells: 3x3, pattern: dots, label: Noise and variance, label_side: top}]
  - [~, {id: head, block: 'Adaptive norm, linear', style: given}]
  - [~, {id: blocks, block: $N$ DiT blocks, subtitle: one after another, role: layer}]
  - [{id: c, op: add}, {id: tokens, cells: [1, 2, 3, ..., 9], role: embedding}]
  - - {id: lookup, cells: [Embed, Embed], gap: 2mm, role: linear}
    - {id: embed, block: Patch embedding, subtitle: plus position, role: linear}
  - - {id: given, cells: [$t$, $y$], gap: 2mm, style: given, column_labels: [Timestep, Class], column_label_side: bottom}
    - {id: latent, image: cat.jpg, patches: [3, 3], gap: 0.4mm, width: 5mm, pattern: dots, label: Noised latent}
zooms:
  - at: blocks
    side: right
    to:
      grid:
        - - stack: [{text: Tokens}, {use: half}, {use: half, with: {n: 2, name: Feed-forward, role: ffn}}, {text: ''}]
          - {align: bottom, side_input: $c$, id: mlp, block: 'SiLU, linear', style: given}
wires:
  - {from: latent, via: [embed, tokens, blocks, head], to: noise}
  - {from: given.*, to: lookup.*, color: teal}
  - {from: lookup.*, to: c, color: teal}
  - {from: c.top, to: [blocks.left, head.left], color: teal, label: $c$}
  - {for: {n: 1-2}, from: mlp.top, to: shift<n>.right, color: teal, label: '$\gamma_<n>, \beta_<n>$'}
  - {for: {n: 1-2}, from: mlp.top, to: gate<n>.right, color: teal, label: '$\alpha_<n>$'}
