# A training sequence of packed documents, each with a sliding window.
kind: mask
length: 4096
mask: {causal: true, window: 512, documents: [1500, 600, 1996]}
width: 7cm
