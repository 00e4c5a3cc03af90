# The next token is drawn at random from one of these rows.
kind: softmax
title: 16. The odds of the next token
tokens: [fleuve, rive, du, banque, argent, la]
scores: [3.2, 2, 0.3, 0.2, 0, -0.7]   # the logits of the tenth figure, from the highest
temperature: [0.7, 1, 2]
top_p: 0.9
