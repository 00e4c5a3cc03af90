# RoPE turns each pair of a query's and a key's dimensions by an angle that grows with the position.
kind: rope
Q: [0.9, 0.8, -0.5, 0.3]        # or a file
K: [-0.3, -0.2, 0.8, 0.7]
positions: [2, 1]               # of the query and of the key
base: 10                        # 10000 by default
pairs: halves                   # dimension i with i + d/2; or adjacent
