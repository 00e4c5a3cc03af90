# Every figure extends this file. It has no `kind`, so it is not built itself.
venue: ieee
width: column
macros: ../macros.tex
