"""The programs that measure text and compile source."""

ENGINES = ("embedded", "typst", "pdflatex", "xelatex", "lualatex", "latex")
LATEX_ENGINES = ("pdflatex", "xelatex", "lualatex")
