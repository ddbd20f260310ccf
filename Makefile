PYTHON ?= python3
BIN := .venv/bin
LOCK := requirements.lock
UV_PIP_INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

.PHONY: install demo test lint lock

install: .venv/.installed
	@$(BIN)/pushbooster install

demo: install
	@exec $(BIN)/pushbooster demo

test: install lint
	$(BIN)/pytest

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Keeps the pinned versions that still fit. UPGRADE=--upgrade takes the newest.
lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--generate-hashes --no-annotate --custom-compile-command "make lock" $(UPGRADE) --output-file $(LOCK)

.venv/.installed: $(LOCK) pyproject.toml | $(BIN)/uv
	@echo "Installing Python packages ..."
	@$(UV_PIP_INSTALL) --compile-bytecode --require-hashes --requirements $(LOCK)
	@$(UV_PIP_INSTALL) --no-deps --editable .
	@$(BIN)/uv pip check --quiet --python $(BIN)/python || { echo "$(LOCK) is out of date: run make lock"; exit 1; }
	@touch $@

# pip installs uv alone, by its entry in the lock file. uv installs the rest, many times faster.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	@echo "Creating .venv ..."
	@$(PYTHON) -m venv .venv
	@awk '/^[^ ]/ { wanted = /^uv==/ } wanted' $(LOCK) > .venv/uv.txt
	@$(BIN)/pip install --quiet --disable-pip-version-check --require-hashes --requirement .venv/uv.txt
