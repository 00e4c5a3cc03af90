# T5 from its config: pre-norm towers, RMSNorm, and positions as a bias in attention.
kind: transformer
config: ../data/t5_config.json
