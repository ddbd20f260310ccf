PYTHON ?= python3
BIN := .venv/bin
LOCK := requirements.lock
UV_PIP_INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
# npm and what it starts run on the pinned Node, which is installed on first use.
NODE_PREFIX := $(BIN)/python -c 'from pushbooster.stack.programs import ensure; print(ensure("nodejs"))'
NPM := PATH="$$($(NODE_PREFIX) | tail -n 1)/bin:$$PATH" npm --loglevel=error
# Folders are listed too, so that deleting a file counts as a change.
WEB_SOURCES := $(shell find admin-web/src admin-web/public) admin-web/index.html admin-web/vite.config.ts \
	sdk_js/src/page/card.ts
TEST_SELECTION := -m "not long"
API_CLIENT := admin-web/src/api/schema.d.ts
WRITE_API_CLIENT := $(BIN)/python -m api.admin.openapi > .venv/openapi.json \
	&& $(NPM) --prefix admin-web run --silent api-client -- ../.venv/openapi.json --output

.PHONY: install demo test test-all lint lint-python lock web lint-web api-client sdk lint-sdk

install: .venv/.installed web sdk
	@$(BIN)/pushbooster install

demo: install
	@exec $(BIN)/pushbooster demo

# Each worker has a stack of its own. Most tests wait for one, so three workers fit on two cores.
test:
	@$(MAKE) --no-print-directory --jobs 2 install lint
	$(BIN)/pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder $(TEST_SELECTION) $(PYTEST_OPTIONS)
	@$(if $(TEST_SELECTION),echo "The tests marked long were left out. make test-all runs them too.")

test-all: TEST_SELECTION :=
test-all: test

lint: lint-web lint-python lint-sdk

lint-python: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

web: admin-web/dist/index.html

admin-web/dist/index.html: $(WEB_SOURCES) admin-web/node_modules/.installed
	@echo "Building the admin web app ..."
	@$(NPM) --prefix admin-web run --silent build -- --logLevel warn

lint-web: admin-web/node_modules/.installed
	@$(WRITE_API_CLIENT) ../.venv/schema.d.ts
	@cmp -s .venv/schema.d.ts $(API_CLIENT) || { echo "$(API_CLIENT) is out of date: run make api-client"; exit 1; }
	@$(NPM) --prefix admin-web run lint

api-client: admin-web/node_modules/.installed
	@$(WRITE_API_CLIENT) ../$(API_CLIENT)

sdk: sdk_js/dist/push-booster.js

sdk_js/dist/push-booster.js: $(shell find sdk_js/src) sdk_js/node_modules/.installed
	@echo "Building the SDK ..."
	@$(NPM) --prefix sdk_js run --silent build -- --log-level=warning

lint-sdk: sdk_js/node_modules/.installed
	@$(NPM) --prefix sdk_js run lint

%/node_modules/.installed: %/package-lock.json | .venv/.installed
	@echo "Installing the npm packages of $* ..."
	@$(NPM) --prefix $* ci
	@touch $@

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
