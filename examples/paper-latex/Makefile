ATTNFIG ?= attnfig
LATEX := pdflatex -halt-on-error -interaction=nonstopmode

SPECS := $(filter-out figures/style.yaml,$(wildcard figures/*.yaml))
FIGURES := $(SPECS:figures/%.yaml=generated/%.tikz) $(wildcard generated/*.assets/*)

.PHONY: figures clean
.DELETE_ON_ERROR:

# Twice, for the references.
paper.pdf: paper.tex macros.tex $(FIGURES)
	$(LATEX) paper.tex
	$(LATEX) paper.tex

# attnfig runs every time, but touches only the files that change. The paper follows only those.
$(FIGURES): figures
	@:

figures:
	$(ATTNFIG) build figures -o generated -f tikz

clean:
	rm -f paper.pdf paper.aux paper.log paper.fls paper.fdb_latexmk
