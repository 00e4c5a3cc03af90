# Attention as a flow: each point moves towards the softmax-weighted mean of the vectors.
kind: vector-field
vectors: [[0, 4.5], [3, 0], [-4.5, 0]]

temperature: 1
view: streamlines   # or arrows
# names: [river, money, bank]
# qk: [[-1, 0], [0, -1]]
# activation: hardmax
# value_vectors: [[3, 3], [0, -4], [-3, 3]]
# extent: [[-6, 6], [-3, 6]]
# sweep: [{temperature: 10}, {temperature: 3}, {temperature: 1}]
