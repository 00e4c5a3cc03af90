# Read from each model's config.json: towers, layer count, heads, KV heads, widths, norm, positions.
kind: panels
panels:
  - {kind: transformer, title: BERT, config: ../data/bert_config.json}
  - {kind: transformer, title: GPT-2, config: ../data/gpt2_config.json}
  - {kind: transformer, title: SmolLM2, config: ../data/smollm2_config.json}
