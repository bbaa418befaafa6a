PYTHON ?= $(shell command -v python3.11 || command -v python3.12 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --no-compile --disable-pip-version-check --constraint constraints.txt
# The install compiles nothing, so without this every new process would compile torch, spaCy and Lightning again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint gpu

demo: .venv/installed
	$(BIN)/corefnn resolve examples/darwin.txt

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For a machine with a CUDA device: the tests, which then use it, and its timings against the CPU.
gpu: .venv/installed-dev
	$(BIN)/python -c 'import sys, torch; sys.exit(None if torch.cuda.is_available() else "torch finds no CUDA device")'
	$(BIN)/pytest
	test -f "$${COREFNN_DATA:-data}/ontogum/train.conllu.gz" || $(BIN)/corefnn download ontogum
	$(BIN)/python benchmarks/gpu.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/installed
