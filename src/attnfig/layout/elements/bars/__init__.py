"""Rows of bars over shared columns."""
