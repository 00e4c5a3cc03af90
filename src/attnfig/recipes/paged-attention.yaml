# PagedAttention: a block table maps each request's cache to scattered memory (Kwon et al., 2023)
# A block holds the keys and values of four tokens. Only a request's last block has unused slots.
kind: flow
alt: >-
  The logical cache blocks of two requests. A block table for each request maps them to physical blocks,
  which lie in any order in one pool of GPU memory, with free blocks between them.
styles:
  a: {fill: key, legend: Request A}
  b: {fill: matmul, legend: Request B}
  unused: {pattern: hatch, legend: Reserved}
  free: {fill: none, outline: frame, legend: Free}
grid:
  - [{text: Logical KV blocks, bold: true}, {text: Block tables, bold: true}, {text: Physical KV blocks, bold: true}]
  - - {id: a, style: a, row_labels: [0, 1, 2], cells: [[The, river, rose, over], [the, bank, last, night], [and, '', '', '']]}
    - {id: table-a, style: a, column_labels: [Block, Filled], cells: [[2, 4], [0, 4], [4, 1]]}
    - id: memory
      rowspan: 2
      row_labels: [0, 1, 2, 3, 4, 5, 6]
      row_gap: 1mm
      cells:
        - [the, bank, last, night]
        - ['', '', '', '']
        - [The, river, rose, over]
        - [Once, upon, a, time]
        - [and, '', '', '']
        - ['', '', '', '']
        - [there, was, '', '']
  - - {id: b, style: b, row_labels: [0, 1], cells: [[Once, upon, a, time], [there, was, '', '']]}
    - {id: table-b, style: b, column_labels: [Block, Filled], cells: [[3, 4], [6, 2]]}
column_gap: [7mm, 14mm]
edit:   # memory.2 is a row, and memory.4.1-3 is the columns 1 to 3 of row 4
  memory: {style: a}
  memory.3: {style: b}
  memory.6: {style: b}
  memory.1: {style: free}
  memory.5: {style: free}
  a.2.1-3: {style: [a, unused]}
  b.1.2-3: {style: [b, unused]}
  memory.4.1-3: {style: [a, unused]}
  memory.6.2-3: {style: [b, unused]}
wires:   # a.* is each row of a, and two lists of one length pair off
  - {from: a.*, to: table-a.*, route: straight, color: key}
  - {from: b.*, to: table-b.*, route: straight, color: matmul}
  - {from: table-a.*, to: [memory.2, memory.0, memory.4], route: curve, color: key}
  - {from: table-b.*, to: [memory.3, memory.6], route: curve, color: matmul}
