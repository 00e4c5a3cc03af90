"""Reads what a model is made of from its Hugging Face config.json."""
