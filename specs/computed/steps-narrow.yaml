# A chain wraps to one column of a paper. The first query may see no key, and gets an output of zero.
kind: steps
tokens: [the, river, bank]
Q: [[1, 0], [0, 2], [1, 2]]
K: [[1, 0], [0, 2], [1, 1]]
V: [[1, 0], [0, 3], [2, 1]]
mask: 'k < q'
width: 8cm
callouts:
  - {at: output, text: No key gives no output.}
