# The table, and under it a few of its columns as waves.
kind: positional-encoding
length: 32
d_model: 64
view: both
