# One vector circles another. The shorter of the two loses its attractor when it is in the other's shadow.
kind: vector-field
theme: dark
vectors: [[2.5, 0], [2.5, 2.5], [-3.5, -1]]
sweep:
  - vectors: [[2.5, 0], [5, 0], [-3.5, -1]]
  - vectors: [[2.5, 0], [3.75, 2.17], [-3.5, -1]]
  - vectors: [[2.5, 0], [1.25, 2.17], [-3.5, -1]]
  - vectors: [[2.5, 0], [0, 0], [-3.5, -1]]
  - vectors: [[2.5, 0], [1.25, -2.17], [-3.5, -1]]
  - vectors: [[2.5, 0], [3.75, -2.17], [-3.5, -1]]
