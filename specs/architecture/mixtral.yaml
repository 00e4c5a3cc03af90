# A mixture of experts from its config.
kind: transformer
config: ../data/mixtral_config.json
