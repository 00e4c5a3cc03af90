# Medusa: a tree of drafted tokens, checked in one pass (Cai et al., 2024)
# The tree is flattened into one sequence, and each token sees only itself and its ancestors.
kind: flow
alt: >-
  A tree of drafted tokens beside its attention mask. One head proposes "It" and "He", and the next proposes
  "is", "was" and "has" after each. In the mask, the row of "was" after "It" allows only the path to it.
styles:
  seen: {fill: weight, legend: Attended}
  path: {fill: purple!45, legend: One candidate and its row of the mask}
grid:
  - - grid:   # the tree, with a row for each depth
        - [~, {id: t0, block: Root, colspan: 6, width: 10mm, style: path}]
        - - {text: Draft head 1}
          - {id: t1, block: It, colspan: 3, width: 10mm, style: path}
          - {id: t2, block: He, colspan: 3, width: 10mm}
        - - {text: Draft head 2}
          - {for: {i: 3-8, word: [is, was, has, is, was, has]}, id: t<i>, block: <word>}
      edit: {t4: {style: path}}
    - id: mask
      kind: mask
      tokens: [Root, It, He, is, was, has, is, was, has]
      mask:
        tree: [~, 0, 0, 1, 1, 1, 2, 2, 2]   # each token's parent, counted from 0
      regions: [{where: k <= q, style: seen}, {where: q == 4, style: path}]   # q is the row, and k the column
      show_legend: false
      show_small_print: false
wires:   # the same parents as in the mask
  - {for: {i: 1-8, parent: [0, 0, 1, 1, 1, 2, 2, 2]}, from: t<parent>, to: t<i>, route: straight}
