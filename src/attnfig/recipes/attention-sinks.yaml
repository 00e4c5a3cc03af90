# StreamingLLM: a window that keeps its first tokens as attention sinks (Xiao et al., 2023)
# Under each mask is the cache as the last token sees it. The paper keeps four sinks.
kind: flow
alt: >-
  Three attention masks, each over its cache. Dense attention keeps every token. A window evicts the oldest.
  StreamingLLM keeps the first token as a sink, as well as the most recent ones.
styles:
  kept: {fill: weight, legend: Attended}
  sink: {fill: '#8066ce', legend: Attention sink}
  new: {fill: weight, outline: ink, thickness: thick, legend: Current token}
  gone: {fill: none, dashed: true, legend: Evicted}
components:
  policy:   # drawn once for each `use`, with <name> and the other params filled in
    params: {name: a, title: '', verdict: '', rule: causal, regions: [{where: k <= q, style: kept}], cache: {}}
    body:
      row_gap: [0, 1mm, 2mm]
      grid:
        - [{text: <title>, bold: true}]
        - [{text: <verdict>, color: muted}]
        - [{id: <name>-mask, kind: mask, length: 8, mask: <rule>, regions: <regions>,
            show_ticks: false, show_legend: false, show_small_print: false}]
        - [{id: <name>, cells: 8, style: kept, edit: <cache>}]
grid:
  - - use: policy
      with: {name: dense, title: Dense, verdict: The cache keeps growing, cache: {7: {style: new}}}
    - use: policy
      with: {name: window, title: Window, verdict: Fails without token 1,
             rule: {causal: true, window: 4}, cache: {0-3: {style: gone}, 7: {style: new}}}
    - use: policy
      with:
        name: streaming
        title: StreamingLLM
        verdict: 'Bounded, and stays fluent'
        rule: {causal: true, window: 3, sinks: 1}
        regions: [{where: k > 0, style: kept}, {where: k == 0, style: sink}]
        cache: {0: {style: sink}, 1-4: {style: gone}, 7: {style: new}}
marks:
  - {at: dense-mask, form: arrow, side: left, label: Queries}
  - {at: dense, form: none, side: left, label: Keys}
  - {at: dense.0-7, form: brace, side: bottom, label: All $T$ tokens}
  - {at: window.4-7, form: brace, side: bottom, label: Last $L$}
  - {at: streaming.0, form: brace, side: bottom, label: Sink}
  - {at: streaming.5-7, form: brace, side: bottom, label: Last $L - 1$}
