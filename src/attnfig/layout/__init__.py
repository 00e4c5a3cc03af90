"""Measures, places and checks. Every coordinate of a figure is settled here.

A kind composes elements. Each element lays itself out as a frame, and frames nest as the figure does.
Guides and relations add frames to that tree, and passes change or check it.
"""
