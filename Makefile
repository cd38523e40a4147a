PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test lint types verifier wheel bench clean

demo: $(VENV)/.runs
	@$(BIN)/tiltyard demo $(FLAGS)

test: $(VENV)/.develops
	@sh .ci/programs
	$(BIN)/python -m pytest -n auto $(FLAGS)

lint: $(VENV)/.develops
	@sh .ci/programs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tools.page_types --check
	$(BIN)/python -m tools.verifier --check
	node_modules/.bin/tsc
	node_modules/.bin/prettier --log-level warn --check clients/web

# Writes the page's message types, from the server's.
types: $(VENV)/.develops
	$(BIN)/python -m tools.page_types

# Writes clients/verifier.html, from the page's checker.
verifier: $(BIN)/python
	$(BIN)/python -m tools.verifier

# Installs the built wheel somewhere else, and plays there.
wheel: $(VENV)/.develops
	sh .ci/wheel $(BIN)/python

bench: $(VENV)/.measures
	@sh .ci/programs
	$(BIN)/python -m bench $(FLAGS)

clean:
	rm -rf $(VENV) build dist node_modules *.egg-info

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tiltyard needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

$(VENV)/.develops: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@ $(VENV)/.runs

$(VENV)/.measures: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev,bench]'
	@touch $@ $(VENV)/.develops $(VENV)/.runs
