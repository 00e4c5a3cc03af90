# A tree of drafted tokens, checked in one pass (Cai et al., 2024)
# The tree is flattened into one sequence, and each token sees only itself and its ancestors.
kind: mask
tokens: [root, It, I, is, was, am, have]
mask:
  tree: [~, 0, 0, 1, 1, 2, 2]   # each token's parent, counted from 0: "was" follows "It"
show_small_print: false
