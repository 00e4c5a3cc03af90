# Panels in rows and columns, with shared keys. Edits, emphasis and callouts reach into them.
kind: panels
columns: 2
each: {kind: head-sharing, n_heads: 6}
panels:
  - {title: No sharing}
  - {title: Pairs, n_kv_heads: 3}
  - {id: ours, title: Triples, n_kv_heads: 2}
  - {title: One for all, n_kv_heads: 1}
edit:
  ours/cache: {label: A third of the cache}
emphasize: [ours, d/keys]
callouts:
  - {at: d/k-1, text: All six queries read this key.}
