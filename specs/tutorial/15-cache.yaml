# Under a causal mask, earlier keys and values never change, so they are kept.
kind: panels
title: 15. The cache keeps the keys and values
columns: 1
panels:
  - {kind: kv-cache, title: Only the new token is computed, tokens: [the, river, bank, was, steep]}
  - {kind: head-sharing, title: Shared heads cache fewer numbers for each token and layer, n_heads: 9, n_kv_heads: 3, d_head: 64}
