# A Transformer. Every key but `kind` is optional; `attnfig expand` prints it as a flow, with its ids.
kind: transformer

architecture: decoder   # or encoder, encoder-decoder
norm: pre               # or post
encoding: rope          # or sinusoidal, learned, relative, none
n_layers: 12            # or a symbol, such as N
detail: sublayers       # or sheet, stack, tokens
# config: config.json   # reads all of this from a Hugging Face model

# Change one part, and point at it.
edit:
  decoder-ffn: {label: Our feed-forward}
emphasize: [decoder-ffn]
