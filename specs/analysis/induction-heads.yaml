# GPT-2's induction heads, found from the weights: L5/H5 has 0.95, L6/H9 0.89, L7/H10 0.81 and L5/H1 0.74.
# The axes say layer and head, and the bar says what the score is.
kind: head-scores
data: ../data/gpt2_repeat.npz
score: induction
show_values: {above: 0.5}
venue: acl
width: column
