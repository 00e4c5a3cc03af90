# Pale fills under dark text. A hue has one meaning: red is the query, green the key, blue the value,
# amber attention and its weights, violet a product with a matrix, and rose an embedding. All else is neutral.
font: serif
font_size: 8
strokes: {wire: 0.95, outline: 0.85, leader: 0.8, note: 0.6}   # in tenths of the font size
colors:
  ink: '#1f2328'
  muted: '#525a64'
  faded: '#f5f6f7'    # what `emphasize` leaves out
  background: '#ffffff'
  frame: '#f5f6f8'
  block: '#e9ecf0'
  accent: '#c2eaea'   # an emphasized block that has no color of its own
  embedding: '#fad9e8'
  attention: '#fed88b'
  ffn: '#d2c4f3'
  norm: '#e2e5ea'
  linear: '#e9e3f8'
  matmul: '#e0cdf1'
  scale: '#f4f2ed'
  mask: '#d7dbe0'
  softmax: '#feeab8'
  query: '#f9bcae'
  key: '#b5e6d5'
  value: '#b0cff8'
  layer: '#dbe1ea'
  weight: '#f9b545'   # attention at its full weight of 1
# Outlines and colored wires. A color that is not listed gets a darker shade of its fill.
edges:
  frame: '#8c939c'
  faded: '#a3a9b1'
  block: '#59616b'
  norm: '#6a727d'
  scale: '#6a727d'
  mask: '#6a727d'
  layer: '#56637a'
  attention: '#a86800'
  softmax: '#a86800'
  weight: '#b06a00'
  query: '#bd2f1f'
  key: '#007a62'
  value: '#0d5fb8'
# Color scales, from low to high: for weights, their differences, and other values with a sign.
# Purple and yellowish green stay apart under the common kinds of color blindness.
sequential: ['#fffdf7', '#fee6ac', '#f9b545', '#e08214', '#a34e06', '#572704']
diverging: ['#0b3d6b', '#3b86c4', '#b3d2ee', '#fbfbfb', '#fbcd8f', '#dd7420', '#6b2604']
signed: ['#452a73', '#8c6bbf', '#d3c5ea', '#fbfbfb', '#c9e3b0', '#6aa544', '#24551a']
# The colors that tell heads, layers or regions apart. None has the hue of query, key or value.
series: ['#5633be', '#d9559b', '#948600', '#2b3038', '#2cb9d6', '#66500f', '#887af1', '#bfa982']
