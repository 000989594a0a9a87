PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := .ci/node_modules/.bin

.PHONY: run test test-quick check check-js bench

run: .venv/to-run
	$(BIN)/knnviz $(ARGS)

test: .venv/to-test
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

test-quick: .venv/to-test
	$(BIN)/pytest --numprocesses 2 --dist worksteal --ignore tests/browser $(ARGS)

check: .venv/to-check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The only target that needs Node.
check-js: .ci/node_modules/to-check
	$(NODE_BIN)/eslint --config .ci/eslint.config.js --max-warnings 0 knnviz
	$(NODE_BIN)/tsc --project .ci

# BLAS picks its own kernel, for the peers and for knnviz alike.
bench: .venv/to-bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks $(ARGS)

.venv/to-run: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/to-test: .venv/to-run
	$(BIN)/pip install --quiet --requirement requirements.txt
	touch $@

.venv/to-check .venv/to-bench: .venv/to-%: .venv/to-test
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

.ci/node_modules/to-check: .ci/package.json .ci/package-lock.json
	cd .ci && npm ci
	touch $@
