# Maths in labels: accents, big operators, delimiters, matrices and cases.
kind: flow
stack:
  - {text: '$x_1, \dots, x_n \in \mathbb{R}^d$'}
  - {block: '$\tilde{h}_t = \begin{pmatrix} \cos t\theta & -\sin t\theta \\ \sin t\theta & \cos t\theta \end{pmatrix} \hat{x}_t$', role: embedding}
  - {block: '$M_{ij} = \begin{cases} 0 & j \le i \\ -\infty & \text{else} \end{cases}$', role: mask}
  - {block: '$\sum_{j=1}^n \alpha_{ij} \bm{v}_j$ with $\lVert \alpha_i \rVert_1 = 1$', role: attention}
  - {text: '$\mathcal{L} = -\log p(y \mid x)$'}
