# For a projector: sans-serif text, heavy strokes, and the hues of `paper` in fills that do not wash out.
font: sans
font_size: 12
strokes: {wire: 1.3, outline: 1.15, leader: 1.05, note: 0.8}
colors:
  ink: '#14171a'
  muted: '#434a54'
  faded: '#f1f2f4'
  background: '#ffffff'
  frame: '#f1f3f6'
  block: '#dfe3e9'
  accent: '#9fe0e0'
  embedding: '#f9c6dd'
  attention: '#fdca62'
  ffn: '#c3b0f2'
  norm: '#d9dde4'
  linear: '#ded5f7'
  matmul: '#d6bbef'
  scale: '#eeebe4'
  mask: '#c9ced6'
  softmax: '#fee19a'
  query: '#f8a999'
  key: '#9fe0c9'
  value: '#9cc3f8'
  layer: '#cdd6e4'
  weight: '#f7a828'
edges:
  frame: '#7b838d'
  faded: '#a3a9b1'
  block: '#4a525c'
  norm: '#59616b'
  scale: '#59616b'
  mask: '#59616b'
  layer: '#56637a'
  attention: '#9c5f00'
  softmax: '#9c5f00'
  weight: '#b06a00'
  query: '#bd2f1f'
  key: '#007a62'
  value: '#0d5fb8'
# Color scales, from low to high: for weights, their differences, and other values with a sign.
sequential: ['#fffdf7', '#fedf96', '#f7a828', '#dd780c', '#9e4805', '#502203']
diverging: ['#0b3d6b', '#2a7cc0', '#a5cbee', '#fbfbfb', '#fbc680', '#dd6c14', '#5c1f03']
signed: ['#3f2270', '#8560bf', '#cdbbeb', '#fbfbfb', '#bfe0a0', '#5da332', '#1d4f12']
# The colors that tell heads, layers or regions apart. None has the hue of query, key or value.
series: ['#5633be', '#d9559b', '#948600', '#2b3038', '#2cb9d6', '#66500f', '#887af1', '#bfa982']
