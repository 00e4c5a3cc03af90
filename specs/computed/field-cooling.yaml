# As the temperature falls, one attractor near the mean gives way to one at each vector.
kind: vector-field
theme: slides
vectors: [[0, 4.5], [3, 0], [-4.5, 0]]
width: 9cm
sweep:
  - {temperature: 30}
  - {temperature: 10}
  - {temperature: 5}
  - {temperature: 2}
  - {temperature: 0.5}
  - {activation: hardmax}
