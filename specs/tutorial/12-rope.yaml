# No pattern is added to the embeddings. Each layer turns its queries and keys instead.
kind: rope
title: 12. Positions turn the queries and keys
Q: [0.9, 0.8, -0.5, 0.3]
K: [-0.3, -0.2, 0.8, 0.7]
positions: [2, 1]   # “bank” looks at “river”
base: 10            # models use 10000 or more, which turns the second pair too little to see
