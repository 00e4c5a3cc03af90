# Several figures as one, lettered. A part of a panel has an id such as a/softmax.
kind: panels

columns: 2
each: {kind: scaled-dot-product}   # keys that all panels share
panels:
  - {title: In the encoder, show_mask: false}
  - {title: In the decoder, show_mask: true}

emphasize: [b/mask]
