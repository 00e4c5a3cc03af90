# LoRA: a frozen weight with a trained update of low rank (Hu et al., 2021)
# B starts at zero, so training starts from the pretrained model. The constant scale on BAx is left out.
kind: flow
alt: >-
  The input x takes two paths, whose results are added. One is the frozen pretrained matrix W. The other is
  trained: A narrows x from d numbers to r, and B widens it again.
styles:
  frozen: {badge: frozen, role: layer, legend: Frozen}
  trained: {badge: trained, role: ffn, legend: Trained}
stack:   # from the input to the output
  - {id: x, cells: 8, role: embedding, label: $x$, label_side: left}
  - align: center
    row:
      - {block: Pretrained $W$, subtitle: $d \times d$, style: frozen, width: 22mm, height: 22mm}
      - stack:
          - {id: a, block: $A$, subtitle: $r \times d$, form: narrowing, style: trained, width: 22mm}
          - {cells: 2, role: embedding, label: $r \ll d$, label_side: right}
          - {id: b, block: $B$, subtitle: $d \times r$, form: widening, style: trained, width: 22mm}
  - op: add
  - {cells: 8, role: embedding, label: '$h = Wx + \textcolor{ffn}{BA}x$', label_side: top}
marks:
  - {at: x, form: measure, side: bottom, label: $d$}
  - {at: a, form: none, side: right, label: Starts random}
  - {at: b, form: none, side: right, label: Starts at zero}
