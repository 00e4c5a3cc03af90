extends: style.yaml
kind: scaled-dot-product
edit:
  q: {label: '$\vq$'}
  k: {label: '$\vk$'}
  v: {label: '$\vv$'}
  mask: {label: Window}
callouts:
  - {at: mask, text: 'Keys outside the window get $-\infty$.'}
  - {at: output, text: '$\Attn(\vq) \in \R^d$'}
