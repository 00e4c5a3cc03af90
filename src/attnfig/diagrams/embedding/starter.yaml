# From text to the vectors that a Transformer reads.
kind: embedding
sentences:                      # several make a padded batch
  - the cat sat down
  - the dog ran
d_model: 4
encoding: sinusoidal            # or learned, none
# unembed: true                 # adds the way back to probabilities
# show: [tokens, lookup]        # also positions, batch, unembed
