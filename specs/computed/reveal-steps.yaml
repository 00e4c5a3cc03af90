# Six frames for a slide: inputs, scores, weights, values, products, and their sum.
kind: self-attention
theme: slides
reveal: steps
