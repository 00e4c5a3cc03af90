# The keys decide who wins a point, and the values where it goes. Each value lies just inside the next
# key's region, so the flow goes round and never comes to rest.
kind: vector-field
vectors: [[0, 3], [-2.6, -1.5], [2.6, -1.5]]
value_vectors: [[-4.3, 2], [0.4, -4.7], [3.9, 2.7]]
temperature: 3
