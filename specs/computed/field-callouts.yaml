# Callouts, edits and emphasis on the parts of a field.
kind: vector-field
vectors: [[0, 4.5], [3, 0], [-4.5, 0]]
names: [bank, money, river]
emphasize: [vector-3, flow-3, attractor-3]
edit:
  x-label: {label: First dimension}
  y-label: {label: Second dimension}
callouts:
  - {at: attractor-3, text: 'These lines end here, almost at the vector itself', side: left}
  - {at: flow-2, text: 'Here “money” has the most weight', side: right}
