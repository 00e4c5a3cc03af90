"""Writes a formula as Typst that sets it as TeX would.

Typst spaces atoms by rules of its own and has slightly different glyphs. The writer works out both engines'
spacing, and adds an explicit space only where the two would otherwise drift visibly apart.
"""
