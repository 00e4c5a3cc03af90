"""Reads the files that specs name."""
