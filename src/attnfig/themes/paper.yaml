# Pale fills under dark text. Query, key and value take their hues from Okabe and Ito's
# palette, which stays apart under the common kinds of color blindness.
font: serif
font_size: 8
strokes: {wire: 0.85, outline: 0.75, leader: 0.6}   # in tenths of the font size
colors:
  ink: '#1f2328'
  muted: '#59616b'
  background: '#ffffff'
  frame: '#f6f7f8'
  block: '#eceef1'
  embedding: '#fadfe3'
  attention: '#fde0b8'
  ffn: '#c9e7f6'
  norm: '#f2f1c4'
  linear: '#dee1f2'
  matmul: '#e0d6f0'
  scale: '#fcefbd'
  mask: '#f6d5e4'
  softmax: '#d2ead2'
  query: '#fbd9c8'
  key: '#c8ebdf'
  value: '#cde2f6'
  weight: '#f8b964'   # attention at its full weight of 1
# Outlines and colored wires. A color that is not listed gets a darker shade of its fill.
edges:
  frame: '#8c939c'
  block: '#59616b'
  query: '#c4500a'
  key: '#00805e'
  value: '#0b69ab'
