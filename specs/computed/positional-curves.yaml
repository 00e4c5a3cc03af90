# Each pair of dimensions is a sine and a cosine, slower than the pair before it.
kind: positional-encoding
length: 100
d_model: 32
view: curves
dimensions: [2, 3, 6, 7, 10, 11]
width: 12cm
