# Each column of the product mixes the columns of A.
kind: matmul
A: [[1, 2], [0, 1], [3, -1]]
B: [[0.5, 2], [1, 0]]
view: columns
