# Patches as tokens (Dosovitskiy et al., 2020), wider than it is high. Each patch stands under its token, the class
# token has none under it, and the head stands over the class token. The encoder opens to the right.
kind: flow
grid:
  - [~, {id: head, block: Class, role: linear}, ~]
  - [~, {id: encoder, block: Transformer encoder, role: layer, colspan: 2, height: 9mm}]
  - [~, {id: cls, cells: ['$*$'], form: pill}, {id: tokens, cells: [1, 2, 3, 4, 5, 6, 7, 8, 9], form: pill, gap: 1mm, role: embedding}]
  - [~, ~, {id: projection, block: Linear projection, role: linear, form: bar}]
  - - {id: photo, image: ../data/vit_input.png, patches: [3, 3], gap: 0.5mm, width: 5mm}
    - ~
    - {id: patches, image: ../data/vit_input.png, patches: [3, 3], flatten: true, gap: 1mm, width: 5mm}
wires:
  - {from: photo, to: patches}
  - {from: patches.*, to: projection, route: straight, tips: none}
  - {from: projection, to: tokens.*, route: straight}
  - {from: [cls, tokens.*], to: encoder, route: straight}
  - {from: encoder, to: head, route: straight}
zooms:
  - at: encoder
    side: right
    to:
      repeat: $L$
      stack:
        - residual: [{block: Norm, role: norm}, {block: Attention, role: attention}]
        - residual: [{block: Norm, role: norm}, {block: MLP, role: ffn}]
