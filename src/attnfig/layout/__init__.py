"""Measures, places and checks. Every coordinate of a figure is settled here."""
