# Every edit: a label, a fill, a nudge, items put before and after, and one removed. And a theme's colors.
kind: scaled-dot-product
theme: {base: paper, colors: {matmul: '#fc9'}}
edit:
  scale: {remove: true}
  mask: {label: Add ALiBi, fill: lavender, before: {block: Soft cap, role: scale}}
  softmax: {after: {block: Dropout}}
  v: {label: '$V$ (cached)'}
  k: {nudge: [1mm, 0]}
