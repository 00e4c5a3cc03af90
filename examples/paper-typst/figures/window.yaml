extends: style.yaml
kind: panels
each: {kind: mask, length: 12}
panels:
  - {title: Causal, mask: causal}
  - {title: A window and a sink, mask: {causal: true, window: 4, sinks: 1}}
