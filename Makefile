PYTHON ?= python3
BIN := .venv/bin

# On Linux, PyPI's torch brings 3 GB of CUDA libraries. To do without them:
#   make demo TORCH_FROM="--index-url https://download.pytorch.org/whl/cpu"
TORCH_FROM ?=

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/sightword translate "This is a bat." --image examples/bat-animal.png --to de --explain
	$(BIN)/sightword translate "This is a bat." --image examples/bat-baseball.png --to de --explain

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt $(TORCH_FROM) torch
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@
