# A matrix product, worked out.
kind: matmul
A: [[0.7, 0.2, 0.1]]            # or a file, or {file: matrices.npz, array: A}
B: [[1, 2], [3, 0], [0, 4]]
view: rows                      # a weighted sum of the rows of B; or columns, dot
# row: 0                        # the row of the product to work out
