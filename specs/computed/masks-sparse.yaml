# The rules of sparse attention, side by side at the width of a page.
kind: panels
columns: 4
width: 16cm
each: {kind: mask, length: 16}
panels:
  - {title: Dilated, mask: {window: 3, dilation: 2}}
  - {title: Global tokens, mask: {window: 2, global: [0, 9]}}
  - {title: Blocks, mask: {block: 4}}
  - {title: Padding, mask: {padding: 3}}
