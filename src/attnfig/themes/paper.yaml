# Pale fills under dark text. Query, key and value take their hues from Okabe and Ito's
# palette, which stays apart under the common kinds of color blindness.
font: serif
font_size: 8
strokes: {wire: 0.85, outline: 0.75, leader: 0.8, note: 0.6}   # in tenths of the font size
colors:
  ink: '#1f2328'
  muted: '#59616b'
  faded: '#f5f6f7'    # what `emphasize` leaves out
  background: '#ffffff'
  frame: '#f6f7f8'
  block: '#eceef1'
  accent: '#c2eaea'   # an emphasized block that has no color of its own
  embedding: '#fce2e5'
  attention: '#fde2b5'
  ffn: '#cfeef7'
  norm: '#f4f3c8'
  linear: '#e3e6f4'
  matmul: '#d9cdee'
  scale: '#ece0c8'
  mask: '#edcbde'
  softmax: '#dbefcd'
  query: '#f9c9b2'
  key: '#b4e2d1'
  value: '#bcd5f3'
  layer: '#d9e2ee'
  weight: '#f8b964'   # attention at its full weight of 1
# Outlines and colored wires. A color that is not listed gets a darker shade of its fill.
edges:
  frame: '#8c939c'
  faded: '#a3a9b1'
  block: '#59616b'
  query: '#c4500a'
  key: '#00805e'
  value: '#0b69ab'
# Color scales, from low to high: for weights, their differences, and other values with a sign.
# Purple and yellowish green stay apart under the common kinds of color blindness.
sequential: ['#fffcf7', '#fde2b5', '#f8b964', '#e8832a', '#b84d0c', '#6b2604']
diverging: ['#0b3d6b', '#3b86c4', '#b3d2ee', '#fbfbfb', '#fbcd8f', '#dd7420', '#6b2604']
signed: ['#452a73', '#8c6bbf', '#d3c5ea', '#fbfbfb', '#c9e3b0', '#6aa544', '#24551a']
# The colors that tell heads apart.
series: ['#d55e00', '#0072b2', '#009e73', '#aa4499', '#b08400', '#3b9fd6', '#7a4a21', '#59616b']
