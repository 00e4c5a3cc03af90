# Learned positions, and the way back from a vector to probabilities.
kind: embedding
sentences: [[the, cat, sat]]
vocabulary: [cat, dog, mat, on, sat, the]
encoding: learned
vector: [1.5, -1, 0.5, 2]
view: colors
