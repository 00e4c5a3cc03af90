# Scaled dot-product attention. Every key but `kind` is optional.
kind: scaled-dot-product

title: Scaled dot-product attention
show_mask: optional   # or true, false
# width: 8cm

# The ids are q, k, v, scores, scale, mask, softmax and output.
callouts:
  - {at: scale, text: 'Dividing by $\sqrt{d_k}$ keeps the variance near 1.'}
  - {at: output, text: Each output row is a weighted sum of the values.}
