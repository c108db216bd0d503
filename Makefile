PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := python
BIN := .venv/Scripts
endif
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install run test lint

install: .venv/installed

run: .venv/installed
	$(BIN)/ronde serve --demo

test: .venv/installed-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@echo done > $@

.venv/installed-%: .venv/installed
	$(PIP) --editable ".[$*]"
	@echo done > $@
