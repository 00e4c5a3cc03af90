# Graph attention: a node attends to its neighbors and to itself (Veličković et al., 2018)
# A wire is as strong as its weight. The weights are examples, and sum to 1 in each head.
kind: flow
alt: >-
  Node 1 gets a weighted message from each of its five neighbors and from itself, in each of two heads.
  The heads' sums are concatenated into its new features. Beside it are the steps that give one weight.
styles:
  first: {color: '#5633be', legend: Head 1}
  second: {color: '#d9559b', legend: Head 2}
grid:
  - - title: 'Computing $\alpha_{ij}$'
      gap: 4mm
      stack:   # from the bottom up
        - row:
            - {cells: 3, role: query, label: $W \vec h_i$}
            - {cells: 3, role: key, label: $W \vec h_j$}
        - {block: Concatenate}
        - {block: '$\vec a^{\top}$', role: linear, form: narrowing}
        - {block: LeakyReLU}
        - {block: Softmax over $j$, role: softmax}
        - {text: '$\alpha_{ij}$'}
    - ring:   # clockwise from the top; empty places leave room for the loops and the output
        - {for: {_: 1-3}, text: ''}
        - {for: {j: 2-6}, id: h<j>, block: '$\vec h_<j>$', form: circle, role: key}
      gap: 17mm
      center: {id: h1, block: '$\vec h_1$', form: circle, role: query, width: 10mm}
    - {id: out, block: '$\vec h_1^{\prime}$', form: circle, role: query, width: 10mm}
wires:
  - {for: {j: 2-6, w: [0.1, 0.05, 0.4, 0.05, 0.2]}, from: h<j>, to: h1, route: straight,
     style: first, weight: <w>, label: '$\alpha_{1<j>}$'}
  - {for: {j: 2-6, w: [0.35, 0.05, 0.1, 0.25, 0.05]}, from: h<j>, to: h1, route: straight, style: second, weight: <w>}
  - {from: h1.top, to: h1.top, route: curve, style: second, weight: 0.2}
  - {from: h1.top, to: h1.top, route: curve, style: first, weight: 0.2, label: '$\alpha_{11}$'}
  - {from: h1, to: out, route: straight, style: first, thickness: thick}
  - {from: h1, to: out, route: straight, style: second, thickness: thick}
marks:
  - {at: out, form: none, side: top, label: "Concatenate\nthe heads"}
  - {at: out, form: none, side: bottom, label: 'Each head: $\sigma(\sum_j \alpha_{1j} W \vec h_j)$'}
