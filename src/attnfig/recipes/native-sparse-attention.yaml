# Native sparse attention: three branches, their masks and the gate (Yuan et al., 2025)
# A mask has a row for each of the last four queries. Under it is what the last query reads. Blocks are 4 tokens long.
# The paper's compressed blocks overlap. The gate is an MLP and a sigmoid, on the token's features.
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
    params: {n: 1, name: '', mask: k >= 0, read: k >= 0, size: 4x16, cell: 2mm,
             gaps: &blocks [0, 0, 0, 1mm, 0, 0, 0, 1mm, 0, 0, 0, 1mm, 0, 0, 0]}
    body:
      label: <name>
      label_side: top
      row_gap: 1.5mm
      grid:
        - [{id: mask<n>, cells: <size>, width: <cell>, height: 2mm, column_gap: <gaps>, style: skipped, regions: [{where: <mask>, style: seen}]}]
        - [{id: all<n>, cells: 16, width: 2mm, column_gap: *blocks, style: skipped, regions: [{where: <read>, style: kept}]}]
grid:
  - - {use: branch, with: {n: 1, name: Compression, mask: k < 3 or q == 3, size: 4x4, cell: 8mm, gaps: 1mm}}
    - {use: branch, with: {n: 2, name: Selection, mask: k // 4 == q % 3 or 12 <= k <= q + 12, read: k < 4 or k >= 12}}
    - {use: branch, with: {n: 3, name: Sliding window, mask: 8 <= k - q <= 12, read: k >= 11}}
  - [{id: compress, block: MLP per block, form: narrowing, role: linear}, {id: select, block: Keep the top blocks}, ~]
  - [{for: {n: 1-3, size: [4, 8, 5]}, id: few<n>, cells: <size>, width: 2mm, style: kept}]
  - [{for: {n: 1-3}, id: attend<n>, block: Attention, role: attention, width: 18mm, side_input: {text: $q_t$, color: query, side: left}}]
  - [{for: {n: 1-3}, id: times<n>, op: multiply, side_input: {text: $g_<n>$, color: matmul, side: left}}]
  - - {rowspan: 2, grid: [[{id: x, text: $x_t$}, {id: gate, block: Gate, role: matmul}, {id: gates, text: '$g_1, g_2, g_3$', color: matmul}]], align: bottom}
    - {id: sum, op: add}
    - ~
  - [{id: out, text: Output $o_t$}, ~]
marks:
  - {for: {part: [mask1, all1], name: [Queries, Keys of $q_t$]}, at: <part>, form: none, side: left, label: <name>}
wires:
  - {for: {b: 0-3}, from: all1.<4*b>-<4*b+3>, to: compress.top, route: curve, color: key}
  - {from: [all2.0-3, all2.12-15, all3.11-15], to: [select.top, select.top, few3.top], route: curve, color: key}
  - {from: [all2.4-7, all2.8-11], to: select.top, route: curve, faded: true}
  - {from: [compress, select], to: [few1, few2], color: key}
  - {from: attend1.right, to: select.left, dashed: true, label: block scores}
  - {for: {n: 1-3}, from: few<n>, via: [attend<n>, times<n>], to: sum}
  - {from: [sum, x, gate], to: [out, gate, gates]}
