# Differential attention: one softmax less another cancels their common noise (Ye et al., 2024)
# The bars are one query's weights, made up for the picture. The third chart is the first less 0.6 times the second.
kind: flow
direction: right
alt: >-
  Two pairs of queries and keys give two attention maps with the same noise. The second, scaled by lambda, is
  subtracted from the first. The sparse map that remains weights the values.
components:
  weights:
    body: {column_labels: [The, gate, code, is, '42'], height: 12mm, label_side: top}
grid:   # rows from top to bottom; ~ is an empty place
  - - {id: x, cells: 5x3, role: embedding, label: $X$, label_side: left, rowspan: 2}
    - {id: softmax1, block: Softmax, subtitle: '$\textcolor{query}{q_1} \textcolor{key}{K_1^\top} / \sqrt{d}$', role: softmax}
    - {id: first, use: weights, bars: [0.1, 0.15, 0.15, 0.1, 0.5], label: Signal and noise}
    - {id: minus, op: $-$}
    - {id: difference, use: weights, bars: [0.01, 0, 0, 0.01, 0.38], label: The noise cancels}
    - {id: mix, op: multiply}
    - {id: norm, block: Norm, role: norm}
  - - {id: softmax2, block: Softmax, subtitle: '$\textcolor{query}{q_2} \textcolor{key}{K_2^\top} / \sqrt{d}$', role: softmax}
    - {id: second, use: weights, bars: [0.15, 0.25, 0.25, 0.15, 0.2], label: Mostly noise}
    - {id: scale, op: multiply, side_input: $\lambda = 0.6$}
    - ~
    - {id: v, cells: 5x3, role: value, label: $V$}
    - {id: out, cells: 3, role: embedding, label: Output}
wires:
  - {from: x, to: [softmax1, softmax2]}
  - {from: softmax1, via: [first, minus, difference, mix, norm], to: out}
  - {from: softmax2, via: [second, scale], to: minus}
  - {from: v, to: mix}
