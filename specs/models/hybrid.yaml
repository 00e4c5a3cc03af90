# Three layers of Gated DeltaNet to one of gated attention, on one slide.
# 79,674,391,296 parameters, 3,874,929,408 active, and 12,288 numbers cached for a token.
kind: transformer
config: ../data/qwen3_next_config.json
detail: sheet
venue: beamer
