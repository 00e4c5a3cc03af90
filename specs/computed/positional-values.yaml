# Small enough to check by hand. The dots on the curves are the numbers in the table.
kind: positional-encoding
tokens: [the, cat, sat, on, the, mat]
d_model: 6
base: 100
view: both
show_values: true
