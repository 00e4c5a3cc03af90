# Accents and common symbols work in text, also under pdflatex.
kind: flow
direction: left
font_size: 9
stack:
  - {text: 'naïve → fixed'}
  - {block: '12 × 64 ± ε'}
  - row: [{block: Größe, role: linear}, {block: 'Łódź, señor', role: linear}]
  - {text: '“x” ≤ 1…'}
