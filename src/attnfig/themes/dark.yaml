# Light text on deep fills, in the hues of `paper`. The figure brings its own background.
font: serif
font_size: 8
strokes: {wire: 0.9, outline: 0.8, leader: 0.85, note: 0.65}
colors:
  ink: '#eceff4'
  muted: '#b4bcc8'
  faded: '#23272e'
  background: '#15181d'
  frame: '#1e2229'
  block: '#353b45'
  accent: '#1c5c5e'
  embedding: '#5e2f3a'
  attention: '#6b4516'
  ffn: '#1d4c66'
  norm: '#4d4c1e'
  linear: '#373e69'
  matmul: '#4a376e'
  scale: '#5a4b14'
  mask: '#5e2c47'
  softmax: '#28502d'
  query: '#6b331a'
  key: '#17503f'
  value: '#1c446b'
  layer: '#33445c'
  weight: '#94590c'
edges:
  frame: '#6b7380'
  faded: '#666e7a'
  block: '#9aa3b0'
  query: '#ff9a62'
  key: '#4fd1a8'
  value: '#6db8f5'
# Color scales, from low to high: for weights, their differences, and other values with a sign.
sequential: ['#1e2229', '#4a3317', '#94590c', '#dd8a2a', '#f8c67e', '#fff3dc']
diverging: ['#a9d8ff', '#4a97dc', '#1f4a75', '#23272e', '#7a4a14', '#dd8a2a', '#ffd695']
signed: ['#cdbbee', '#967acf', '#4c3a73', '#23272e', '#35512f', '#699c53', '#b3d49c']
# The colors that tell heads apart.
series: ['#ff9a62', '#6db8f5', '#4fd1a8', '#e08fd2', '#e8cc5a', '#a3e0ff', '#c9a284', '#b4bcc8']
