# BERT's input: the sum of token, segment and position embeddings (Devlin et al., 2018)
# Strips of one length in one column of a grid line up, cell for cell.
kind: flow
alt: >-
  Two sentences as one row of seven tokens. Under each token are its token embedding, the embedding of its
  sentence and that of its position. Their sum is the encoder's input.
grid:
  - - {text: Input, align: right}
    - {id: words, cells: ['[CLS]', it, rains, '[SEP]', stay, in, '[SEP]'], gap: 1mm, fill: none, outline: none}
  - - {text: Token, align: right}
    - id: tokens
      cells: ['$E_\text{[CLS]}$', '$E_\text{it}$', '$E_\text{rains}$', '$E_\text{[SEP]}$',
              '$E_\text{stay}$', '$E_\text{in}$', '$E_\text{[SEP]}$']
      gap: 1mm
      height: 5mm
      role: embedding
  - [~, {cells: 7, cell_label: $+$, fill: none, outline: none, height: 3.5mm}]
  - - {text: Segment, align: right}
    - {id: segments, cells: [$S_A$, $S_A$, $S_A$, $S_A$, $S_B$, $S_B$, $S_B$], gap: 1mm, height: 5mm, role: linear}
  - [~, {cells: 7, cell_label: $+$, fill: none, outline: none, height: 3.5mm}]
  - - {text: Position, align: right}
    - {cells: 7, cell_label: $P_<k>$, gap: 1mm, height: 5mm, role: scale}   # <k> is the column, from 0
  - [~, {cells: 7, cell_label: $=$, fill: none, outline: none, height: 3.5mm}]
  - - {text: To the encoder, align: right}
    - {cells: 7, cell_label: $x_<k>$, gap: 1mm, height: 5mm}
row_gap: [4mm, 0, 0, 0, 0, 0, 0]
edit:
  segments.4-6: {fill: ffn}
wires:
  - {from: words.*, to: tokens.*, route: straight}
marks:
  - {at: words.0-3, form: brace, side: top, label: Sentence A}
  - {at: words.4-6, form: brace, side: top, label: Sentence B}
