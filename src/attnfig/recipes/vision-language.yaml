# A vision-language model: image and text tokens in one sequence (LLaVA; Liu et al., 2023)
# This is the first stage, where only the projection learns. For the second, make the language model `trained`.
kind: flow
alt: >-
  A photo of a cat is cut into patches. A frozen vision encoder and a trained projection turn each into a token.
  A frozen language model reads these, then the tokens of a question, and writes the answer.
styles:
  frozen: {badge: frozen, role: layer, legend: Frozen}
  trained: {badge: trained, role: ffn, legend: Trained}
  seen: {fill: teal!25, legend: Image token}
  read: {role: embedding, legend: Text token}
  each: {color: muted, thickness: thin}
grid:   # rows from top to bottom; ~ is an empty place
  - [~, ~, {id: answer, block: A tabby cat., form: pill}]
  - [~, {id: model, block: Language model, style: frozen, colspan: 2, height: 10mm}]
  - [~, {id: image-tokens, cells: 9, gap: 1mm, width: 5mm, style: seen}, {id: text-tokens, cells: 4, gap: 1mm, width: 5mm, style: read}]
  - [~, {id: projection, block: Projection, style: trained}, ~]
  - [~, {id: features, cells: 9, gap: 1mm, height: 2.5mm, label: Features, label_side: left}, ~]
  - [~, {id: encoder, block: Vision encoder, style: frozen}, {id: embedding, block: Embedding, style: frozen}]
  - - {id: photo, image: cat.jpg, patches: [3, 3], gap: 0.4mm, width: 8mm}
    - {id: patches, image: cat.jpg, patches: [3, 3], flatten: true, gap: 1mm, width: 5mm, label: Image patches}
    - {id: words, cells: [What, is, this, '?'], gap: 1mm, label: Question}
wires:   # ID.* is each cell of ID
  - {from: photo, to: patches}
  - {from: patches.*, to: encoder, style: each, route: straight}
  - {from: encoder, to: features.*, style: each, route: straight}
  - {from: features.*, to: projection, style: each, route: straight}
  - {from: projection, to: image-tokens.*, style: each, route: straight}
  - {from: words.*, to: embedding, style: each, route: straight}
  - {from: embedding, to: text-tokens.*, style: each, route: straight}
  - {from: [image-tokens.*, text-tokens.*], to: model, style: each, route: straight}
  - {from: model, to: answer, label: answer}
