PYTHON ?= python3
BIN := .venv/bin

# The Chinese examples need a CJK font, which a fresh machine may lack.
DEMO := $(filter-out %-zh.yaml %/shaded-text.yaml,$(wildcard specs/*/*.yaml))

.PHONY: demo test lint bench docs clean

demo: .venv/.installed
	$(BIN)/attnfig build $(DEMO) -o build -f pdf,svg,png

test: .venv/.installed-test
	$(BIN)/pytest -n auto

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-bench
	$(BIN)/python benchmarks/run.py

# The spec reference, and the pictures that the README and the docs show.
docs: .venv/.installed
	$(BIN)/python docs/make_reference.py
	$(BIN)/attnfig build $(foreach svg,$(wildcard docs/pictures/*.svg),$(wildcard specs/*/$(basename $(notdir $(svg))).yaml)) -o docs/pictures -f svg

clean:
	rm -rf build .venv

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@
