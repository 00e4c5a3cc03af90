#import "generated/method.plain.typ": diagram as method
#import "generated/window.plain.typ": diagram as window

// The text is 122 mm wide, as in LNCS.
#set page(paper: "a4", margin: (x: 44mm, y: 40mm))
#set text(font: "New Computer Modern", size: 10pt)
#set par(justify: true)
#set heading(numbering: "1")
#show figure.caption: set text(size: 9pt)

#let vq = $bold(q)$
#let vk = $bold(k)$
#let vv = $bold(v)$
#let Attn = math.op("Attn")

#align(center, text(14pt, strong[A Note on Attention in a Sliding Window]))

Causal attention over $n$ tokens computes about $n^2 slash 2$ scores. A window of $w$ keys and one sink bring that
down to at most $n(w + 1)$.

= Attention

A query $vq in RR^d$ reads from keys $vk_j$ and values $vv_j$:
$ Attn(vq) = sum_j alpha_j vv_j, wide alpha_j prop exp(vq^top vk_j slash sqrt(d)). $
@fig-method shows the steps. A key whose score is set to $-oo$ gets no weight, so neither its score nor its value
has to be computed.

#figure(method, caption: [The window is applied to the scores, before the softmax.]) <fig-method>

= The window

Let each query see the last $w$ positions, its own among them, and the first position, which is called a sink
(@fig-window). A decoder then keeps $w + 1$ keys and values, however long the text grows.

#figure(window, caption: [The keys that each query sees, for $n = 12$ and $w = 4$.]) <fig-window>
