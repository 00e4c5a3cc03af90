# Only grays. Roles that stand next to each other differ in lightness, and every outline is black.
font: serif
font_size: 8
strokes: {wire: 0.95, outline: 0.85, leader: 0.8, note: 0.6}
colors:
  ink: '#000000'
  muted: '#444444'
  faded: '#fafafa'
  background: '#ffffff'
  frame: '#f7f7f7'
  block: '#ffffff'
  accent: '#bdbdbd'
  embedding: '#e8e8e8'
  attention: '#b8b8b8'
  ffn: '#dadada'
  norm: '#ffffff'
  linear: '#e8e8e8'
  matmul: '#cccccc'
  scale: '#f2f2f2'
  mask: '#ffffff'
  softmax: '#dadada'
  query: '#d0d0d0'
  key: '#e6e6e6'
  value: '#fafafa'
  layer: '#e0e0e0'
  weight: '#a6a6a6'
edge: '#000000'   # of every color that is not listed below
edges:
  frame: '#666666'
  faded: '#9a9a9a'
# Color scales, from low to high: for weights, their differences, and other values with a sign.
# Darkness is size, and a dash gives the sign.
sequential: ['#ffffff', '#000000']
diverging: ['#000000', '#ffffff', '#000000']
signed: ['#000000', '#ffffff', '#000000']
# The colors that tell heads apart.
series: ['#000000']   # so heads differ by their dashes
