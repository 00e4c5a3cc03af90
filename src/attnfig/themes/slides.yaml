# For a projector: larger sans-serif text, heavier strokes, and fills that do not wash out.
font: sans
font_size: 12
strokes: {wire: 1.05, outline: 0.95, leader: 0.95, note: 0.7}
colors:
  ink: '#14171a'
  muted: '#4a525c'
  faded: '#f1f2f4'
  background: '#ffffff'
  frame: '#f1f3f5'
  block: '#dfe3e8'
  accent: '#9fe0e0'
  embedding: '#f9c6ce'
  attention: '#fdc98a'
  ffn: '#a5d9f3'
  norm: '#ebe99b'
  linear: '#c6cbf0'
  matmul: '#cfbdee'
  scale: '#fce48d'
  mask: '#f3b9d3'
  softmax: '#b2dfb2'
  query: '#fbbf9f'
  key: '#9fdfc9'
  value: '#a9d0f5'
  layer: '#c3d2e6'
  weight: '#f7a840'
edges:
  frame: '#7b838d'
  faded: '#a3a9b1'
  block: '#4a525c'
  query: '#c4500a'
  key: '#00805e'
  value: '#0b69ab'
# Color scales, from low to high: for weights, their differences, and other values with a sign.
sequential: ['#fffcf7', '#fdd9a0', '#f7a840', '#e8731a', '#b0420a', '#5c1f03']
diverging: ['#0b3d6b', '#2a7cc0', '#a5cbee', '#fbfbfb', '#fbc680', '#dd6c14', '#5c1f03']
signed: ['#3f2270', '#8560bf', '#cdbbeb', '#fbfbfb', '#bfe0a0', '#5da332', '#1d4f12']
# The colors that tell heads apart.
series: ['#d55e00', '#0072b2', '#009e73', '#aa4499', '#b08400', '#3b9fd6', '#7a4a21', '#4a525c']
