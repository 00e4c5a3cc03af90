# Every figure extends this file. It has no `kind`, so it is not built itself.
venue: lncs
width: text
macros: macros.tex
