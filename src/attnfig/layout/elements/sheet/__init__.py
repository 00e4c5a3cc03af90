"""Equations of matrices, wrapped into lines."""
