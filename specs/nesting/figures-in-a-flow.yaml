# Figures inside a block diagram. The mask enters the Mask block from the side, and real weights stand between SoftMax
# and the product. Each keeps its axes and its bar, and nothing overlaps.
kind: flow
stack:
  - {id: scores, block: '$QK^\top / \sqrt{d_k}$', role: matmul}
  - block: Mask
    role: mask
    side_input: {id: causal, kind: mask, length: 12, mask: causal, width: 2.5cm, show_legend: false}
  - {block: SoftMax, role: softmax}
  - id: map
    kind: heatmap
    data: ../data/gpt2_animal.npy
    tokens: ../data/gpt2_animal_tokens.txt
    layer: 4
    head: 3
    mask: causal
  - {block: '$\times V$', role: matmul}
callouts:
  - {at: map/weights.8.1, text: '“it” looks at “animal”.'}
