# FlashAttention: attention tile by tile, in fast memory (Dao et al., 2022)
# Each cell is a block of tokens. The loops are those of Algorithm 1; FlashAttention-2 swaps them.
kind: flow
alt: >-
  A grid of score tiles, with the blocks of Q to its left, and those of K and V above. One block of each is loaded
  into SRAM. Their one tile of scores goes through an online softmax, weights the values, and updates one
  block of the output O. The whole matrix of scores is never stored.
styles:   # a style with a `legend` gets an entry there
  sram: {thickness: 2pt, outline: ink, legend: 'In SRAM (the rest of $Q, K, V, O$ is in HBM)'}
  done: {fill: weight!20, outline: frame, legend: Used and dropped}
  later: {fill: none, outline: frame, legend: Still to come}
grid:   # rows from top to bottom; ~ is an empty place. Strips line up with the scores, cell for cell.
  - [~, {id: k, cells: 5, role: key, fill: key!12, label: '$K^\top$', label_side: left},
     {id: v, cells: 5, width: 7mm, role: value, fill: value!12, label: $V$, label_side: left}, ~]
  - - {id: q, cells: 5x1, role: query, fill: query!12, label: $Q$}
    - {id: scores, cells: 5x5, style: later, width: 7mm, height: 7mm, label: '$S = QK^\top$, never stored'}
    - {id: softmax, block: 'Online softmax, times $V_j$', subtitle: with a running max and sum, role: softmax, style: sram}
    - {id: o, cells: 5x1, fill: none, label: $O$}
edit:   # cells count from 0, as ROW.COLUMN; 0-4 is a run of them
  scores.0-4.0-1: {style: done}
  scores.0-1.2: {style: done}
  scores.2.2: {style: sram, fill: weight, label: '$S_{ij}$'}
  q.2: {style: sram, fill: query, label: $Q_i$}
  k.2: {style: sram, fill: key, label: '$K_j^\top$'}
  v.2: {style: sram, fill: value, label: $V_j$}
  o.2: {style: sram, fill: embedding, label: $O_i$}
wires:
  - {from: q.2, to: scores.2.2, route: straight, color: query}
  - {from: k.2, to: scores.2.2, route: straight, color: key}
  - {from: scores.2.2, to: softmax, route: straight}
  - {from: v.2, to: softmax, route: straight, color: value}
  - {from: softmax, to: o.2, route: straight, label: "Rescale,\nadd"}
marks:
  - {at: softmax, form: none, label: 'On chip, in SRAM', side: bottom, bold: true}
  - {at: k, form: arrow, side: top, label: Outer loop over $j$}
  - {at: v, form: arrow, side: top, label: Outer loop over $j$}
  - {at: q, form: arrow, side: left, label: Inner loop over $i$}
