# Native sparse attention: three branches, their masks and the gate (Yuan et al., 2025)
# A mask has a row for each of the last four queries. Under it is what the last query reads. Blocks are 4 tokens long.
# An MLP compresses each block (the paper's blocks overlap). The gates come from the token, by an MLP and a sigmoid.
kind: flow
direction: down
alt: >-
  Three branches read sixteen keys and values. One compresses each block to a token, one keeps the blocks that
  score highest there, and one keeps a sliding window. Each has its mask, and a gate weights their outputs.
styles:
  seen: {fill: weight, legend: Attended}
  kept: {role: key, legend: Key and value}
  skipped: {fill: none, outline: faded, legend: Skipped}
components:
  branch:   # in a `where`, q is the row and k the column
    params: {n: 1, name: '', mask: k >= 0, read: k >= 0, size: 4}
    body:
      label: <name>
      label_side: top
      row_gap: [1.5mm, 7mm]
      grid:
        - [{id: mask<n>, cells: 4x16, width: 2mm, height: 2mm, column_gap: &blocks [0, 0, 0, 1mm, 0, 0, 0, 1mm, 0, 0, 0, 1mm, 0, 0, 0],
            style: skipped, regions: [{where: <mask>, style: seen}]}]
        - [{id: all<n>, cells: 16, width: 2mm, column_gap: *blocks, style: skipped, regions: [{where: <read>, style: kept}]}]
        - [{id: few<n>, cells: <size>, width: 2.5mm, style: kept}]
grid:
  - - {use: branch, with: {n: 1, name: Compression, mask: k < 12 or q == 3}}
    - {use: branch, with: {n: 2, name: Selection, mask: k // 4 == q % 3 or 12 <= k <= q + 12, read: k < 4 or k >= 12, size: 8}}
    - {use: branch, with: {n: 3, name: Sliding window, mask: 8 <= k - q <= 12, read: k >= 11, size: 5}}
  - [{for: {n: 1-3}, id: attend<n>, block: Attention, role: attention, width: 18mm, side_input: {text: $q_t$, color: query, side: left}}]
  - [{id: gate, bars: [0.3, 0.9, 0.5], column_labels: [$g_1$, $g_2$, $g_3$], role: matmul, label: Gate, label_side: left}, {id: sum, op: add}, {id: out, text: $o_t$}]
marks:
  - {at: mask1, form: none, side: left, label: Queries}
  - {at: all1, form: none, side: left, label: '$K, V$'}
  - {at: few1, form: none, side: left, label: One per block}
wires:
  - {for: {b: 0-3}, from: all1.<4*b>-<4*b+3>, to: few1.<b>, route: curve, color: key}
  - {from: [all2.0-3, all2.12-15, all3.11-15], to: [few2.0-3, few2.4-7, few3], route: curve, color: key}
  - {for: {n: 1-3}, from: few<n>, to: attend<n>}
  - {from: attend1.right, to: all2.left, dashed: true, label: top blocks}
  - {for: {n: 1-3, g: [0.3, 0.9, 0.5]}, from: attend<n>.bottom, to: sum, route: straight, weight: <g>, label: $g_<n>$}
  - {from: gate, to: sum, dashed: true}
  - {from: sum, to: out}
