# Windowed and full layers in turn, learned sinks, and 4 of 128 experts.
# 116,829,156,672 parameters, 5,711,982,912 active, and 36,864 numbers cached for a token.
kind: transformer
config: ../data/gpt_oss_config.json
detail: sheet
