# Text becomes tokens, and tokens become ids.
kind: embedding
title: 1. Text becomes tokens, and tokens become ids
sentences: [the river bank]
vocabulary: [bank, money, of, river, the]
show: tokens
