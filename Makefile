PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, and each would otherwise compile every module that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint wheel

demo: .venv/.installed
	$(BIN)/jaxtopics demo

test: .venv/.test-installed lint
	$(BIN)/pytest -n 2 --dist=loadfile

lint: .venv/.test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Build the wheel, and run it from outside the checkout.
wheel: .venv/.test-installed
	bash .ci/check-wheel

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

# rbo is the tests' outside check on I-RBO. It pins an old NumPy that it does not need.
.venv/.test-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -e ".[test]"
	$(BIN)/python -m pip install --quiet --no-deps rbo==0.1.3
	touch $@ .venv/.installed
