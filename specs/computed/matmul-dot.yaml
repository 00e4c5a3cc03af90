# One cell of the product, as a dot product.
kind: matmul
A: [[1, 2, 0], [-1, 0, 3]]
B: [[2, 1, 0], [0, 4, 1], [1, -2, 5]]
row: 1
column: 1
