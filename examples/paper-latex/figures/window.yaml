extends: style.yaml
kind: mask
length: 12
mask: {causal: true, window: 4, sinks: 1}
