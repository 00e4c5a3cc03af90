# In gray, the flows differ by their dashes. A QK matrix that turns the keys makes them spiral.
kind: panels
theme: print
width: 14cm
each: {kind: vector-field, vectors: [[0, 4], [3.5, -2], [-3.5, -2]], density: 0.9}
panels:
  - {title: '$M = I$', temperature: 3}
  - {title: $M$ turns by a right angle, qk: [[0, -1], [1, 0]], temperature: 3}
