# Gemma 3 has a norm before and after each sublayer, and five windowed layers to one full one.
kind: panels
each: {kind: transformer}
panels:
  - {config: ../data/smollm2_config.json, title: SmolLM2}
  - {config: ../data/gemma3_text_config.json, title: Gemma 3}
