# Which query heads share which key and value heads. The size of the cache is computed.
kind: head-sharing

n_heads: 8
n_kv_heads: 2   # 8 is multi-head attention, and 1 is multi-query
