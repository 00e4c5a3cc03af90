extends: compose-styles.yaml
marks:
  - {at: scores, form: brace, side: bottom, label: One score for each cached block}
zooms:
  - at: attend
    to:
      stack:
        - {cells: 3x4, role: key, row_labels: [$B_1$, $B_4$, $B_7$], label: Keys}
        - {block: '$\mathrm{softmax}(qK^\top / \sqrt{d})$', role: softmax}
        - cells: 3x4
          weights: [[0.05, 0.2, 0.1, 0.05], [0.02, 0.1, 0.16, 0.05], [0.03, 0.04, 0.08, 0.12]]
          label: Weights
        - {block: Weighted sum of values, role: value}
