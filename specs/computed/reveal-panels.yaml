# Four frames: panel a, and then panel b in its own three steps.
kind: panels
reveal: steps
each: {kind: head-sharing, n_heads: 8}
panels:
  - {title: Multi-head}
  - {title: Grouped-query, n_kv_heads: 2, reveal: [queries, [keys, values], cache]}
