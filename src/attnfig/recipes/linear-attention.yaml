# Linear attention as a recurrence: the state and its update (Katharopoulos et al., 2020)
# Each token adds an outer product to a state of fixed size, and its query reads that state.
# Dark cells are large: the key picks the row that is written, and the query the row that is read.
# A 1 after the value makes the last column z, the sum of the keys, which normalizes the output.
kind: flow
alt: >-
  The outer product of a token's key and value is added to a state matrix of fixed size. The query multiplies
  the new state, and the result is divided by its last entry to give the output.
styles:
  memory: {fill: matmul!15, legend: 'Keys times values'}
  normalizer: {fill: key!15, legend: 'Keys times 1, to normalize'}
  large: {role: matmul, legend: Large entries}
components:
  state:   # `full` is a condition on the row, q; k is the column
    params: {full: q == 1}
    body:
      cells: 4x5
      width: &cell 4mm
      height: *cell
      style: memory
      regions: [{where: k == 4, style: normalizer}, {where: <full>, style: large}, {where: k == 4 and <full>, role: key}]
grid:   # rows from top to bottom; ~ is an empty place
  - - ~
    - {id: q, cells: 4, width: *cell, fill: query!15, edit: {1: {role: query}}, label: '$\phi(q_t)^\top$', label_side: left}
    - {id: read, op: multiply}
    - {id: both, cells: 5, width: *cell, role: matmul, edit: {4: {role: key}}}
    - {id: out, cells: 4, width: *cell, role: embedding, label: '$y_t^\top = \dfrac{\phi(q_t)^\top S_t}{\phi(q_t)^\top z_t}$', label_side: top}
  - - {id: old, use: state, with: {full: q == 3}, label: '$S_{t-1},\ z_{t-1}$'}
    - {id: add, op: add}
    - {id: new, use: state, with: {full: q % 2 == 1}, label: '$S_t,\ z_t$'}
    - {id: next, text: To step $t + 1$}
    - ~
  - - {id: k, cells: 4x1, width: *cell, align: right, fill: key!15, edit: {1: {role: key}}, label: '$\phi(k_t)$', label_side: left}
    - {id: update, use: state}
    - colspan: 3
      align: left
      text: >-
        $\begin{aligned} S_t &= S_{t-1} + \textcolor{key}{\phi(k_t)} \, \textcolor{value}{v_t^\top} \\
        z_t &= z_{t-1} + \textcolor{key}{\phi(k_t)} \end{aligned}$
  - [~, {id: v, cells: 5, width: *cell, role: value, edit: {4: {label: '1'}}, label: '$[v_t^\top, 1]$', label_side: left}, ~, ~, ~]
wires:
  - {from: [k.1, v], to: [update.1, update]}
  - {from: update, to: add, label: write the outer product}
  - {from: old, via: [add, new], to: next, thickness: thick, color: matmul}
  - {from: new, to: read, label: read}
  - {from: q, via: [read], to: both}
  - {from: both, to: out, label: "divide by\nlast entry"}
