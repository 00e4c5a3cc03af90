ATTNFIG ?= attnfig
TYPST ?= typst

SPECS := $(filter-out figures/style.yaml,$(wildcard figures/*.yaml))
FIGURES := $(SPECS:figures/%.yaml=generated/%.plain.typ)

.PHONY: clean

paper.pdf: paper.typ $(FIGURES)
	$(TYPST) compile paper.typ

# typ-plain needs no package, so the paper builds offline.
generated/%.plain.typ: figures/%.yaml
	$(ATTNFIG) build $< -o generated -f typ-plain --depfile generated/$*.d

# What else each figure reads: the style, the macros, its data.
-include $(wildcard generated/*.d)

clean:
	rm -f paper.pdf
