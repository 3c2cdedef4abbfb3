PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements-dev.lock

.PHONY: demo test lint

demo: .venv/.base
	$(BIN)/spacy-wsd tag "ドライバーでねじを締めてから、ドライバーに荷物を渡した。"
	$(BIN)/python -m spacy project run all --force

test: lint
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.base: pyproject.toml requirements-dev.lock
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/.dev: .venv/.base
	$(INSTALL) --editable ".[dev,transformers,ray]"
	touch $@
