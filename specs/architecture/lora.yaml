# LoRA: a trained low-rank update beside a frozen weight.
kind: flow
stack:
  - {text: '$x$', shape: '$d$'}
  - align: center
    row:
      - {id: frozen, block: '$W \in \mathbb{R}^{d \times d}$', subtitle: frozen}
      - title: LoRA
        stack:
          - {block: '$A \in \mathbb{R}^{r \times d}$', role: linear, shape: '$r \ll d$'}
          - {block: '$B \in \mathbb{R}^{d \times r}$', role: linear}
          - {op: multiply, side_input: '$\alpha / r$'}
  - {op: add}
  - {text: '$h = Wx + \frac{\alpha}{r} BAx$'}
