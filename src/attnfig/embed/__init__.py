"""Specs that stand in documents: for pandoc and Quarto, Sphinx, MkDocs and IPython."""
