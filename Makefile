PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test test-fast test-infrastructure lint format faults soak bench requirements

run: .venv/.base
	@exec $(BIN)/jobmill up --port $(PORT)

# More processes than a small machine has cores, since the slow tests mostly wait.
test: .venv/.dev
	$(BIN)/pytest -n 4 --dist worksteal -m 'not infrastructure' $(ARGS)

test-fast: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -m 'not servers and not slow and not infrastructure' $(ARGS)

test-infrastructure: .venv/.infrastructure
	$(BIN)/pytest -n 2 --dist loadfile -m infrastructure $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/.dev
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

faults: .venv/.dev
	$(BIN)/python -m benchmarks.faults $(ARGS)

soak: .venv/.dev
	$(BIN)/python -m benchmarks.soak $(ARGS)

# The peers get an environment of their own, so that nothing of theirs can help or harm the tests.
bench: .venv/.peers
	.venv/peers/bin/python -m benchmarks.speed $(ARGS)

# Pins the newest versions that pyproject.toml and requirements/*.in allow.
PIN := $(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --no-header --no-annotate
requirements: .venv/.base
	$(INSTALL) uv
	$(PIN) pyproject.toml -o requirements/base.txt
	for list in requirements/*.in; do $(PIN) $$list -o $${list%.in}.txt || exit; done

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Jobmill needs Python 3.11 or newer. Name one with: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml requirements/base.txt | $(BIN)/pip
	@echo "Installing Jobmill into .venv ..."
	@$(INSTALL) -r requirements/base.txt -e .
	@touch $@

.venv/.dev: requirements/dev.txt .venv/.base
	@echo "Installing the test tools ..."
	@$(INSTALL) -r requirements/base.txt -r requirements/dev.txt
	@touch $@

.venv/.infrastructure: requirements/infrastructure.txt .venv/.dev
	@echo "Installing the other brokers' and Kubernetes' clients ..."
	@$(INSTALL) -r requirements/base.txt -r requirements/infrastructure.txt
	@touch $@

.venv/.peers: requirements/bench.txt .venv/.base
	@echo "Installing the peers ..."
	@$(BIN)/python -m venv .venv/peers
	@.venv/peers/bin/python -m pip install --quiet -r requirements/base.txt -r requirements/bench.txt
	@touch $@
