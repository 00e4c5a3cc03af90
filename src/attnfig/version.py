"""The version of attnfig."""

__version__ = "0.1.0"
