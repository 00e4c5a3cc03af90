# Differential attention: one softmax less another cancels their common noise (Ye et al., 2024)
# The bars are one query's weights, made up for the picture. The third chart is the first less 0.6 times the second.
# The norm on each head's output is left out.
kind: flow
direction: right
alt: >-
  Two pairs of queries and keys give two attention maps with the same noise. The second, scaled by lambda, is
  subtracted from the first. The sparse map that remains weights the values.
components:
  weights:
    body: {column_labels: [The, gate, code, is, '42'], height: 15mm, show_values: true, label_side: top}
grid:   # rows from top to bottom; ~ is an empty place
  - - ~
    - {id: w1, block: '$W^Q_1, W^K_1$', role: linear}
    - {id: first, use: weights, bars: [0.1, 0.15, 0.15, 0.1, 0.5],
       label: '$A_1 = \mathrm{softmax}(\textcolor{query}{q_1} \textcolor{key}{K_1^\top} / \sqrt{d})$'}
    - {id: minus, block: $A_1 - \lambda A_2$, subtitle: $\lambda = 0.6$}
    - {id: difference, use: weights, bars: [0.01, 0, 0, 0.01, 0.38], label: The noise cancels}
    - {id: mix, op: multiply}
    - {id: out, text: "Head\noutput"}
  - - {id: x, cells: 5x2, role: embedding, label: $X$}
    - {id: w2, block: '$W^Q_2, W^K_2$', role: linear}
    - {id: second, use: weights, bars: [0.15, 0.25, 0.25, 0.15, 0.2],
       label: '$A_2 = \mathrm{softmax}(\textcolor{query}{q_2} \textcolor{key}{K_2^\top} / \sqrt{d})$'}
    - ~
    - ~
    - {id: v, cells: 5x2, role: value, label: $V$, label_side: right}
    - ~
  - [~, {id: wv, block: $W^V$, role: linear}, ~, ~, ~, ~, ~]
wires:
  - {from: x, to: [w1, w2, wv]}
  - {from: w1, via: [first, minus, difference, mix], to: out}
  - {from: w2, via: [second], to: minus.bottom}
  - {from: wv.right, to: v.bottom}
  - {from: v, to: mix}
