# The Vision Transformer: a picture's patches as tokens (Dosovitskiy et al., 2020)
# Put your own picture in place of cat.jpg, in both places.
kind: flow
alt: >-
  A picture is cut into nine patches, and each is projected to a token. A class token is put in front,
  position embeddings are added, and a transformer encoder reads them all. A head turns the class token's
  output into a class. A zoom shows one encoder layer, with a norm before its attention and its MLP.
grid:   # rows from top to bottom; ~ is an empty place. Cells in one column line up.
  - [~, {id: class, text: Class}, ~]
  - [~, {id: head, block: Head, role: linear}, ~]
  - [~, {id: encoder, block: Transformer encoder, role: layer, colspan: 2, height: 9mm}]
  - - {text: + Position, align: right}
    - {id: first, cells: [0], gap: 1mm, width: 5mm, role: scale}
    - {id: positions, cells: [1, 2, 3, 4, 5, 6, 7, 8, 9], gap: 1mm, role: scale}
  - - {text: Embedding, align: right}
    - {id: cls, cells: [$x_0$], gap: 1mm, width: 5mm, role: embedding, bold: true, label: CLS}
    - {id: tokens, cells: 9, cell_label: '$x_<k+1>$', gap: 1mm, role: embedding}
  - [~, ~, {id: projection, block: Flatten and project each patch, role: linear}]
  - - {id: photo, image: cat.jpg, patches: [3, 3], gap: 0.5mm, width: 5mm, label: Image}
    - ~
    - {id: patches, image: cat.jpg, patches: [3, 3], flatten: true, gap: 1mm, width: 5mm, label: Patches}
column_gap: [4mm, 0]
row_gap: [4mm, 4mm, 4mm, 1mm, 4mm, 0]   # the embeddings that are added lie close together
wires:   # patches.* is each of the patches
  - {from: photo, to: patches, label: Split}
  - {from: patches.*, to: projection, route: straight}
  - {from: projection, to: tokens.*, route: straight}
  - {from: [first, positions.*], to: encoder, route: straight}
  - {from: encoder, to: head, route: straight}
  - {from: head, to: class}
zooms:
  - at: encoder
    side: right
    to:
      repeat: $L$
      stack:
        - residual: [{block: Norm, role: norm, form: bar}, {block: Self-attention, role: attention}]
        - residual: [{block: Norm, role: norm, form: bar}, {block: MLP, role: ffn}]
