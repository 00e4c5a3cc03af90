# A vision transformer's weights over its image.
kind: overlay

# image: photo.png   # without one, the patches are drawn alone

# For a real model, replace this with: data: attention.npy, layer: 11, head: mean
weights: [0.1, 0.02, 0.05, 0.03, 0.08, 0.45, 0.12, 0.03, 0.09, 0.03]

prefix_tokens: 1   # the class token comes before the patches
patches: [3, 3]    # rows and columns
