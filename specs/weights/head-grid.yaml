# All 144 heads on one scale, from a torch file, with no torch installed.
kind: head-grid
data: ../data/bert_bank_attentions.pt
tokens: ../data/bert_bank_tokens.txt
highlight:
  - {layer: 3, head: 10, label: bank → river}
width: 14cm
