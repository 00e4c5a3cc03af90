# The theme `print`.
kind: panels
theme: print
panels:
  - {kind: self-attention, title: One query, callouts: [{at: weight-1, text: A small weight.}]}
  - {kind: multi-head, title: Many heads, n_heads: 8}
