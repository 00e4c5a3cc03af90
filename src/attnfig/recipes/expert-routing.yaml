# A mixture of experts: each token goes to two of them (Shazeer et al., 2017; Jiang et al., 2024)
# The gates are the softmax of the router's two highest scores, as in Mixtral. The numbers are examples.
kind: flow
alt: >-
  A transformer layer, with a zoom into its mixture of experts. A router sends the token x to two of six
  experts, and their outputs are summed with the gates 0.7 and 0.3. The other experts do no work.
styles:
  chosen: {role: ffn, legend: Chosen expert}
  idle: {fill: none, dashed: true, color: muted, legend: Skipped for this token}
stack:   # from the input to the output
  - text: Input
  - repeat: $N$
    stack:
      - residual: [{block: Norm, role: norm, form: bar}, {block: Attention, role: attention}]
      - residual: [{block: Norm, role: norm, form: bar}, {id: moe, block: Mixture of experts, role: ffn}]
  - text: Output
zooms:
  - at: moe
    side: right
    to:
      grid:   # rows from top to bottom; ~ is an empty place
        - [~, {id: y, text: '$y = g_2 E_2(x) + g_5 E_5(x)$', colspan: 6}]
        - [~, {id: sum, op: add, colspan: 6}]
        - - {id: router, block: Router, subtitle: 'top 2, softmax', role: softmax}
          - {id: gates, bars: [0, 0.7, 0, 0, 0.3, 0], width: 5mm, label: Gates $g$, label_side: right, colspan: 6}
        - [~, {for: {i: 1-6}, id: e<i>, block: '$E_<i>$', style: idle}]
        - [~, {id: x, text: Token $x$, colspan: 6}]
      edit: {e2: {style: chosen}, e5: {style: chosen}}
wires:
  - {from: x, to: [e2, e5]}
  - {from: x.left, to: router.bottom}
  - {from: router, to: gates}
  - {for: {i: [2, 5]}, from: e<i>, to: gates.<i-1>, route: straight}
  - {for: {i: [2, 5], g: [0.7, 0.3]}, from: gates.<i-1>.top, to: sum, weight: <g>, label: '$\times <g>$'}
  - {from: sum, to: y}
