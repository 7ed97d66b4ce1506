PYTHON ?= python3
BIN := .venv/bin
PROTO_OUT ?= proto
WEB ?= 127.0.0.1:8000
GRPC ?= 127.0.0.1:0

.PHONY: demo web install test quick lint lint-page proto bench

demo: .venv/installed
	@$(BIN)/hanoi demo

web: .venv/installed-web
	@echo "The page will be at http://$(WEB)/ and Ctrl-C stops it."
	@$(BIN)/hanoi-server --listen $(GRPC) --http-listen $(WEB)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -n 3 --dist worksteal

quick: .venv/installed-dev
	$(BIN)/pytest -q -n 2 -m "not slow"

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Needs .ci/tools.
lint-page:
	.tools/node_modules/.bin/biome check --error-on-warnings
	.tools/node_modules/.bin/tsc -p server

proto: .venv/installed-dev
	$(BIN)/python -m grpc_tools.protoc -I proto \
		--plugin=protoc-gen-mypy=$(BIN)/protoc-gen-mypy \
		--plugin=protoc-gen-mypy_grpc=$(BIN)/protoc-gen-mypy_grpc \
		--python_out=$(PROTO_OUT) --grpc_python_out=$(PROTO_OUT) \
		--mypy_out=quiet:$(PROTO_OUT) --mypy_grpc_out=quiet:$(PROTO_OUT) \
		hanoi_api/v1/hanoi.proto hanoi_api/v1/controller.proto

bench: .venv/installed-dev .venv/rivals
	$(BIN)/pip install --quiet gymnasium
	$(BIN)/python -m compileall -q core proto server client
	PYTHONPATH=.venv/rivals $(BIN)/python -m tests.benchmarks $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-web: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[web]'
	@touch $@ .venv/installed

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed .venv/installed-web

# Kept apart from the environment: k-peg-hanoi has a `hanoi` command of its own.
.venv/rivals: | $(BIN)/pip
	$(BIN)/pip install --quiet --target $@ hanoi-viz==0.3.8 k-peg-hanoi==0.2.5
