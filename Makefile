PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
HEAVY_BIN = $(VENV)/transformers/$(notdir $(BIN))
BENCH_BIN = $(VENV)/bench/$(notdir $(BIN))

.PHONY: demo test test-clients test-transformers lint surface bench

demo: $(VENV)/core
	$(BIN)/python fixtures/demo.py

test: $(VENV)/dev $(if $(shell command -v npm),$(VENV)/js/ready)
	TEST_NODE_MODULES="$(abspath $(VENV))/js/node_modules" $(BIN)/python -m pytest -q -n auto

# Real agent clients against a scripted model. It skips, and says so, where no network namespace can be made.
test-clients: $(VENV)/dev $(VENV)/clients/ready
	TEST_CLIENT_MODULES="$(abspath $(VENV))/clients/node_modules" $(BIN)/python -m pytest -q -rs tests/clients

test-transformers: $(VENV)/transformers/ready
	$(HEAVY_BIN)/python -m pytest -q tests/recall/vectors

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports --no-cache

# Writes docs/commands.md and recall/mcp/listing.json, and adds what is new to the snapshot of the public surface.
surface: $(VENV)/dev
	$(BIN)/python -m tests.release.surface

# Times an installed wheel: a checkout starts differently. Pass flags in ARGS.
bench:
	$(PYTHON) -m venv $(VENV)/bench
	$(BENCH_BIN)/python -m pip install -q ".[bench,vector]"
	$(BENCH_BIN)/python -m benchmarks.speed $(ARGS)

$(VENV)/core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/dev: $(VENV)/core
	$(BIN)/python -m pip install -q -e ".[dev,vector]"
	touch $@

# Real runners for the tests of checks. These versions run on Node 18 and later.
$(VENV)/js/ready: Makefile
	mkdir -p $(@D)
	npm install --prefix $(@D) --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error \
		jest@29.7.0 vitest@3.2.4 vite@6.3.5
	touch $@

# About 800 MB. These versions run on Node 20 and later.
$(VENV)/clients/ready: Makefile
	mkdir -p $(@D)
	npm install --prefix $(@D) --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error \
		@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
	touch $@

# An environment of its own, since transformers needs an older tokenizers. So both versions are tested.
$(VENV)/transformers/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(HEAVY_BIN)/python -m pip install -q torch==2.13.0
	$(HEAVY_BIN)/python -m pip install -q -e ".[dev,vector,transformers]"
	touch $@
