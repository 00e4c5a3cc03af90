# Multi-head latent attention, as in DeepSeek-V2: only the small latent and one rotary key are cached.
kind: flow
stack:
  - {text: '$h_t$'}
  - row:
      - stack:
          - {block: '$W^{DQ}$', role: linear, shape: '$c^Q_t$'}
          - row:
              - {block: '$W^{UQ}$', role: query}
              - stack: [{block: '$W^{QR}$', role: query}, {block: RoPE, role: embedding}]
          - {op: concat}
      - stack:
          - {block: '$W^{KR}$', role: key}
          - {id: rope, block: RoPE, role: embedding}
      - stack:
          - {id: latent, block: '$W^{DKV}$', role: linear, shape: '$c^{KV}_t$'}
          - row:
              - {block: '$W^{UK}$', role: key}
              - {block: '$W^{UV}$', role: value}
  - block: Multi-head attention
    role: attention
    ports: {q: '$[q^C; q^R]$', kr: '$k^R$', kc: '$k^C$', v: '$v^C$'}
  - {block: '$W^O$', role: linear}
  - {text: '$u_t$'}
callouts:
  - {at: latent, text: 'The cache holds this latent, not $k^C$ and $v^C$.'}
