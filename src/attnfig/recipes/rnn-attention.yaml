# Attention in a recurrent translator (Bahdanau et al., 2015)
# The last decoder state scores each source word. Their weighted sum, the context, goes into the next state.
kind: flow
alt: >-
  A bidirectional RNN reads four source words. The previous decoder state scores each of its states, and their
  weighted sum is the context from which the decoder makes its next state and word.
styles:
  state: {role: query, width: 12mm, height: 10mm}
components:
  annotation:   # of one word: the states of the forward and the backward RNN
    params: {j: 1}
    body:
      id: h<j>
      role: value
      gap: 1mm
      grid:
        - [{id: forward<j>, block: '$\overrightarrow{h_<j>}$', fill: background, outline: value}]
        - [{id: backward<j>, block: '$\overleftarrow{h_<j>}$', fill: background, outline: value}]
grid:   # rows from top to bottom; ~ is an empty place
  - [{id: y0, text: le}, ~, {id: y1, text: chat, bold: true}, ~]
  - [{id: s0, block: '$s_{t-1}$', style: state}, ~, {id: s1, block: $s_t$, style: state}, {id: later, text: $\cdots$}]
  - - {id: align, block: Align, subtitle: 'MLP, softmax', role: softmax}
    - {id: alpha, bars: [0.1, 0.2, 0.6, 0.1], column_labels: [1, 2, 3, 4], label: '$\alpha_{tj}$', label_side: top}
    - {id: context, block: '$c_t = \sum_j \alpha_{tj} h_j$', subtitle: context, role: value}
    - ~
  - - ~
    - colspan: 3
      id: encoder
      title: ''
      label: Bidirectional encoder
      grid:
        - [{for: {j: 1-4}, use: annotation, with: {j: <j>}}]
        - [{for: {j: 1-4, word: [the, black, cat, sleeps]}, id: x<j>, text: <word>}]
marks:
  - {at: s0, form: none, side: left, label: Decoder}
wires:
  - {for: {j: 1-4}, from: x<j>, to: h<j>}
  - {for: {j: 1-3}, from: [forward<j>, backward<j+1>], to: [forward<j+1>, backward<j>], route: straight}
  - {for: {j: 1-4, w: [0.1, 0.2, 0.6, 0.1]}, from: h<j>.top, to: context, route: straight, color: value, weight: <w>}
  - {from: s0, to: align, color: query}
  - {from: encoder.left, to: align.bottom, color: value, label: each $h_j$}
  - {from: align, via: [alpha, context], to: s1}
  - {from: s0, via: [s1], to: later}
  - {from: [s0, s1], to: [y0, y1]}
  - {from: y0.right, to: s1.left, route: curve}
