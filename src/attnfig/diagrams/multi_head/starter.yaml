# Multi-head attention. Every key but `kind` is optional.
kind: multi-head

n_heads: 8   # or a symbol, such as h

# The ids are q, k, v, q-projection, k-projection, v-projection, attention, concat and output.
edit:
  output: {label: 'Linear, $W^O$'}
