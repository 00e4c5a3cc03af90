# Only the shapes, at the sizes of BERT base.
kind: steps
length: 128
d_model: 768
n_heads: 12
full_layer: true
view: shapes
