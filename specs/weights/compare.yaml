# Two files in other formats beside each other, with one colour bar.
kind: panels
each: {kind: heatmap}
share: color_scale
panels:
  - {title: 'Layer 3 (head 10)', data: ../data/bert_bank_head.csv}
  - {title: Layer 5, data: ../data/bert_bank_layer5_bf16.safetensors, head: mean}
