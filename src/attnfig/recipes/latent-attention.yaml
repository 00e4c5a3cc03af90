# Multi-head latent attention, opened out of its block (DeepSeek-AI, 2024)
# Every head's key and value is rebuilt from one short latent, so only it and one shared RoPE key are cached.
# As in the paper's equations, the norms of the two latents are left out.
kind: flow
alt: The input narrows to two latents, which widen to all heads. Only the key-value latent and a rotary key are cached.
styles:
  cached: {fill: '#1fb5b5', outline: ink, thickness: thick, legend: Cached during inference}
  down: {form: narrowing, role: linear, width: 19mm}
  rope: {form: bar, width: 14mm}
  up: {form: widening, role: linear}
stack:
  - text: ''
  - repeat: $L$
    side: left
    stack:
      - residual: [{block: RMSNorm, role: norm, form: bar}, {id: attention, block: "Latent\nattention", role: attention}]
      - residual: [{block: RMSNorm, role: norm, form: bar}, {block: Feed-forward, role: ffn}]
  - text: ''
zooms:
  - at: attention
    side: right
    to:
      grid:   # rows from top to bottom; `copies` draws one strip for each head
        - [{id: u, cells: 14, role: embedding, label: $u_t$, label_side: left, colspan: 5}]
        - [{id: wo, block: $W^O$, role: linear, width: 15mm, colspan: 5}]
        - [{id: heads, block: Multi-head attention, role: attention, colspan: 5}]
        - [{for: {i: [q, k]}, id: <i>, block: Concatenate, form: bar, copies: true, colspan: 2}, ~]
        - - {id: qc, cells: 3, role: query, copies: true, label: $q^C$, label_side: left}
          - {id: qr, cells: 2, role: query, copies: true, label: $q^R$, label_side: left}
          - {id: kr, cells: 2, style: cached, label: $k^R$, label_side: left}
          - {id: kc, cells: 3, role: key, copies: true, label: $k^C$, label_side: left}
          - {id: v, cells: 3, role: value, copies: $n_h$, label: $v$, label_side: left}
        - [~, {id: rope-q, block: RoPE, style: rope}, {id: rope-k, block: RoPE, style: rope}, ~, ~]
        - [{id: uq, block: '$W^{UQ}$', style: up}, {id: wqr, block: '$W^{QR}$', style: up}, ~,
           {id: uk, block: '$W^{UK}$', style: up}, {id: uv, block: '$W^{UV}$', style: up}]
        - [{id: cq, cells: 6, label: Latent $c^Q$, label_side: left, colspan: 2}, ~,
           {id: ckv, cells: 4, style: cached, label: 'Latent $c^{KV}$', label_side: left, colspan: 2}]
        - [{id: dq, block: '$W^{DQ}$', style: down, colspan: 2}, {id: wkr, block: '$W^{KR}$', style: down},
           {id: dkv, block: '$W^{DKV}$', style: down, colspan: 2}]
        - [{id: h, cells: 14, role: embedding, label: $h_t$, label_side: left, colspan: 5}]
wires:   # two lists of one length pair off
  - {from: h, to: [dq, wkr, dkv]}
  - {from: [dq, dkv, wkr, wqr], to: [cq, ckv, rope-k, rope-q]}
  - {from: [cq, cq, ckv, ckv], to: [uq, wqr, uk, uv]}
  - {from: [uq, rope-q, rope-k, uk, uv], to: [qc, qr, kr, kc, v]}
  - {from: [qc, qr, kr, kc], to: [q, q, k, k]}
  - {from: [q, k, v], to: heads}
  - {from: heads, via: [wo], to: u}
