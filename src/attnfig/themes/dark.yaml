# Light text on deep fills, in the hues of `paper`. The figure brings its own background.
font: serif
font_size: 8
strokes: {wire: 1, outline: 0.9, leader: 0.85, note: 0.65}
colors:
  ink: '#eceff4'
  muted: '#b4bcc8'
  faded: '#23272e'
  background: '#15181d'
  frame: '#1e2229'
  block: '#353b45'
  accent: '#1c5c5e'
  embedding: '#5c2b45'
  attention: '#745012'
  ffn: '#48378a'
  norm: '#30353e'
  linear: '#35305a'
  matmul: '#4f3570'
  scale: '#33322e'
  mask: '#3f444c'
  softmax: '#55441c'
  query: '#6e2820'
  key: '#14493f'
  value: '#1b4478'
  layer: '#333f52'
  weight: '#94620c'
edges:
  frame: '#6b7380'
  faded: '#666e7a'
  block: '#9aa3b0'
  norm: '#8d96a3'
  scale: '#8d96a3'
  mask: '#8d96a3'
  attention: '#f5bf55'
  softmax: '#f5bf55'
  weight: '#fcc85e'
  query: '#f5796a'
  key: '#62dcc0'
  value: '#62a8fa'
# Color scales, from low to high: for weights, their differences, and other values with a sign.
sequential: ['#1e2229', '#4a3317', '#94590c', '#dd8a2a', '#f8c67e', '#fff3dc']
diverging: ['#a9d8ff', '#4a97dc', '#1f4a75', '#23272e', '#7a4a14', '#dd8a2a', '#ffd695']
signed: ['#cdbbee', '#967acf', '#4c3a73', '#23272e', '#35512f', '#699c53', '#b3d49c']
# The colors that tell heads, layers or regions apart. None has the hue of query, key or value.
series: ['#9c7cff', '#e06fa8', '#d6c93a', '#eceff4', '#5fd9ee', '#94802e', '#7a5cc9', '#c9b08a']
