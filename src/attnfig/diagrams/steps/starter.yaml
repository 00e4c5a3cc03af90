# Attention with the real arithmetic. Give X and W_Q, W_K, W_V instead to start from the embeddings;
# a matrix that is left out is drawn from `seed`, and the figure says so.
kind: steps
tokens: [the, river, bank]
Q: [[1, 0], [0, 2], [1, 2]]     # or a file, or {file: layer.npz, array: Q}
K: [[1, 0], [0, 2], [1, 1]]
V: [[1, 0], [0, 3], [2, 1]]
mask: causal                    # or rules, or an expression in q and k
focus: bank                     # traces one query through
view: numbers                   # or colors, shapes
# n_heads: 2
# full_layer: true              # adds residuals, layer norms and the feed-forward
