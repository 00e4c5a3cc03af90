# From scores to the probabilities of the next token.
kind: softmax
tokens: [mat, floor, sofa, roof, moon]
scores: [3, 2, 1.5, 0.5, -1]    # or a file
temperature: [0.5, 1]           # a row of bars for each
top_p: 0.9                      # or top_k: 3, or both
# block: 2                      # the online softmax, in place of temperature and top_p
