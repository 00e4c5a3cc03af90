# Arrows on a grid, named vectors, and a part of the plane that is not a square.
kind: vector-field
vectors: [[0, 4.5], [3, 0], [-4.5, 0]]
names: [bank, money, river]
view: arrows
extent: [[-7, 6], [-3, 6]]
width: 8cm
