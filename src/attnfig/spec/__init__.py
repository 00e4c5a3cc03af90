"""Specs: reading YAML as people type it, and a pydantic model for each kind."""
