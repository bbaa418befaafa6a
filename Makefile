PYTHON ?= $(shell command -v python3.11 || command -v python3.12 || echo python3)
BIN := .venv/bin
PIP_OPTIONS := --quiet --no-compile --disable-pip-version-check --constraint constraints.txt
# The install compiles nothing, so without this every new process would compile torch, spaCy and Lightning again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint api versions gpu

demo: .venv/installed-light
	$(BIN)/corefnn resolve examples/darwin.txt

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The API reference, in build/api/. It fails if a docstring describes an argument that its function lacks.
api: .venv/installed-dev
	$(BIN)/mkdocs build --strict --config-file docs/api/mkdocs.yml

versions: .venv/installed-dev
	.ci/check-versions lowest full --numprocesses 2 --dist loadfile
	.ci/check-versions highest full --numprocesses 2 --dist loadfile

# For a machine with a CUDA device: the tests, which then use it, and its timings against the CPU.
gpu: .venv/installed-dev
	$(BIN)/python -c 'import sys, torch; sys.exit(None if torch.cuda.is_available() else "torch finds no CUDA device")'
	$(BIN)/pytest
	test -f "$${COREFNN_DATA:-data}/ontogum/train.conllu.gz" || $(BIN)/corefnn download ontogum
	$(BIN)/python benchmarks/gpu.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed-light: pyproject.toml constraints.txt scripts/install_light.py | $(BIN)/pip
	$(BIN)/python scripts/install_light.py --editable $(PIP_OPTIONS)
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install $(PIP_OPTIONS) --editable '.[dev]'
	touch $@ .venv/installed-light
