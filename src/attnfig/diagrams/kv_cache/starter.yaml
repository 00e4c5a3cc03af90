# One decoding step: the new query against the cached keys and values and the new pair.
kind: kv-cache
tokens: [The, cat, sat, on, the]
cached: 4                       # the rest are new
d_head: 4
view: shapes                    # or numbers, from Q, K and V or from a seed
