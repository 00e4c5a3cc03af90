# The sinusoidal encoding: sines in the even dimensions, and cosines in the odd ones.
kind: positional-encoding
length: 50   # or tokens: [the, cat, sat]
d_model: 64

view: both   # or table, or curves
# dimensions: [0, 1, 8, 9]   # those to draw as curves
# base: 10000
# show_values: true          # for a small table
