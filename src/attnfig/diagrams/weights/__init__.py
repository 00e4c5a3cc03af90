"""What the kinds that draw real weights share: picking heads, preparing tokens, and color scales."""
