"""The arithmetic behind the figures."""
