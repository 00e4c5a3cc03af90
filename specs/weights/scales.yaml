# A log scale, and a named color map that is clipped. The bars say where they cut the data off.
kind: panels
each: {kind: heatmap, data: ../data/gpt2_animal.npy, tokens: ../data/gpt2_animal_tokens.txt, layer: 4, head: 3, mask: causal}
panels:
  - {title: Log, color_scale: {type: log}}
  - {title: Clipped, color_scale: {map: viridis, max: 0.5}, drop: [The], renormalize: true}
