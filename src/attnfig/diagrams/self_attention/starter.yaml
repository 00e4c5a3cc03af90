# One query attending to its inputs. Every key but `kind` is optional.
kind: self-attention

indices: [1, ..., j, ..., n]   # or words, as in: tokens: [the, muddy, bank, river]
focus: j                       # the input that asks
weights: [0.2, 1, 0.6]         # one for each input; `scores` would go through a softmax
show_values: false

# Maths goes between dollars, in single quotes. #1 is the input's index and #2 the query's.
labels:
  input: '$\vec e_{#1}$'
  score: '$a_\phi$'
  weight: '$\alpha_{#1#2}$'
  value: '$f_\psi$'
  output: '$\vec e_{#2}^{\,\prime}$'

# callouts:
#   - {at: weight-1, text: A small weight lets little of this value through.}
