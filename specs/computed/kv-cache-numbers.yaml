# Two new tokens at once, with the numbers. The first of them may not see the second.
kind: kv-cache
tokens: [The, cat, sat, on, the]
cached: 3
d_head: 2
view: numbers
