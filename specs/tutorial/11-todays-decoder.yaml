# Today's models keep only the decoder, and change a few of its parts.
kind: transformer
title: 11. Today’s models are decoders alone, as SmolLM2 is
config: ../data/smollm2_config.json
detail: sheet
