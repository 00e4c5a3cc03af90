# BERT's first head, recomputed: the weights equal `weights` in bert_l0h0_qkv.npz to 1e-5.
# Large matrices are elided with dots and keep their true shapes.
kind: steps
tokens: ../data/bert_bank_tokens.txt
X: {file: ../data/bert_l0h0_x_wq.npz, array: X}
W_Q: {file: ../data/bert_l0h0_x_wq.npz, array: W_Q}
b_Q: {file: ../data/bert_l0h0_x_wq.npz, array: b_Q}
W_K: {file: ../data/bert_l0h0_wk.npz, array: W_K}
b_K: {file: ../data/bert_l0h0_wk.npz, array: b_K}
W_V: {file: ../data/bert_l0h0_wv.npz, array: W_V}
b_V: {file: ../data/bert_l0h0_wv.npz, array: b_V}
show: [Q, K, weights, V, output]
