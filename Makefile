PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
HEAVY_BIN = $(VENV)/transformers/$(notdir $(BIN))

.PHONY: demo test test-transformers lint

demo: $(VENV)/core
	$(BIN)/python fixtures/demo.py

test: $(VENV)/dev
	$(BIN)/python -m pytest -q -n auto

test-transformers: $(VENV)/transformers/ready
	$(HEAVY_BIN)/python -m pytest -q tests/recall/vectors

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(VENV)/core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/dev: $(VENV)/core
	$(BIN)/python -m pip install -q -e ".[dev,vector]"
	touch $@

# An environment of its own, since transformers needs an older tokenizers. So both versions are tested.
$(VENV)/transformers/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(HEAVY_BIN)/python -m pip install -q torch==2.13.0
	$(HEAVY_BIN)/python -m pip install -q -e ".[dev,vector,transformers]"
	touch $@
