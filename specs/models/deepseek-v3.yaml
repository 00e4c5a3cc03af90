# Latent attention and experts, each opened in a zoom; 3 dense layers and then 58 with experts.
# 671,026,404,352 parameters, 37,552,282,624 active, and 35,136 numbers cached for a token.
kind: transformer
config: ../data/deepseek_v3_config.json
detail: sheet
