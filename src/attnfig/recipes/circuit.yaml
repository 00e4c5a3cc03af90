# A circuit of heads over token positions: induction (Elhage et al., 2021; Olsson et al., 2022)
# Each head stands over the position that it writes to. Its query comes from there, its key and value from where it looks.
kind: flow
alt: >-
  In "Harry Potter ... Harry", a previous-token head writes "follows Harry" at Potter. An induction head at the
  second Harry matches its query to that key, and copies the value Potter to the output.
styles:
  q: {color: query, thickness: thick, legend: Query}
  k: {color: key, thickness: thick, legend: Key}
  v: {color: value, thickness: thick, legend: Value}
  stream: {color: muted, thickness: thin, legend: Residual stream}
  token: {role: embedding, form: pill, width: 14mm}
grid:   # a row for each layer; the first "Potter" takes two columns
  - [{text: Prediction, align: right}, ~, ~, ~, ~, {id: out, block: Potter, style: token, bold: true}]
  - [{text: Layer 2, align: right}, ~, ~, ~, ~, {id: induction, block: Induction head, subtitle: matches and copies, role: attention}]
  - - {text: Features, align: right}
    - ~
    - {id: written, block: follows Harry, role: key, width: 22mm}
    - {id: kept, block: is Potter, role: value, width: 22mm}
    - ~
    - {id: asked, block: is Harry, role: query, width: 22mm}
  - [{text: Layer 1, align: right}, ~, {id: previous, block: Previous-token head, subtitle: looks one position back, role: attention}, ~, ~, ~]
  - - {text: Tokens, align: right}
    - {id: first, block: Harry, style: token}
    - {id: second, block: Potter, style: token}
    - ~
    - {text: $\cdots$}
    - {id: again, block: Harry, style: token}
marks:
  - {at: [written, kept], form: frame, color: muted, dashed: true, label: at Potter, side: left}
wires:
  - {from: second, to: previous, style: q}
  - {for: {input: [k, v]}, from: first.top, to: previous.left, style: <input>, route: curve}
  - {from: [previous, again], to: [written, asked], style: stream}
  - {from: second.right, to: kept.bottom, style: stream}
  - {from: asked, to: induction, style: q}
  - {from: written.top, to: induction.left, style: k, route: curve}
  - {from: kept.top, to: induction.left, style: v, route: curve}
  - {from: induction, to: out, style: stream}
