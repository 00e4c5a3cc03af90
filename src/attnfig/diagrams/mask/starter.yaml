# Which keys each query may see: rows are queries, and columns are keys.
kind: mask
length: 16   # or tokens: [the, cat, sat]

# The other rules are prefix, dilation, global, documents, block and padding.
mask: {causal: true, window: 4, sinks: 2}
# mask: causal
# mask: 'k <= q and (q - k < 3 or k % 4 == 0)'

# highlight: {query: 10}
