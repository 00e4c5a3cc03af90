PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-fast compare lint bench docs clean

demo: .venv/.installed-cjk
	$(BIN)/attnfig build $(wildcard specs/*/*.yaml) -o build -f pdf,svg,png

test: .venv/.installed-test
	$(BIN)/pytest -n auto

test-fast: .venv/.installed-test
	$(BIN)/pytest -n auto -m 'not slow and not needs'

REV ?= HEAD

compare: .venv/.installed-cjk
	$(BIN)/python tools/compare.py $(REV) $(SPECS)

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-bench
	$(BIN)/python benchmarks/run.py

# The spec reference, and each pictures/NAME.svg or .png that a page shows, from specs/*/NAME.yaml,
# and a picture of each recipe.
pictured = $(foreach name,$(shell sed -n 's|.*pictures/\([a-z0-9-]*\)\.$(1).*|\1|p' README.md docs/*.md | sort -u),$(wildcard specs/*/$(name).yaml))

docs: .venv/.installed-cjk
	$(BIN)/python docs/make_reference.py
	$(BIN)/attnfig build $(call pictured,svg) -o docs/pictures -f svg
	$(BIN)/attnfig build $(call pictured,png) -o docs/pictures -f png --dpi 192
	$(BIN)/attnfig build src/attnfig/recipes -o docs/pictures/recipes -f svg
	rm -rf docs/pictures/.attnfig-cache docs/pictures/recipes/.attnfig-cache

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
