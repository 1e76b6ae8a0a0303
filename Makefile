PYTHON ?= python3
BIN := .venv/bin

.PHONY: run quick test lowest lint

run: .venv/runtime-installed
	$(BIN)/streamlit run app.py --server.address=127.0.0.1 $(FLAGS)

quick: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow" $(FLAGS)

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist worksteal $(FLAGS)

# The quick tests, with the oldest version of each library that requirements.txt allows.
lowest: .venv-lowest/installed
	.venv-lowest/bin/pytest -n 2 --dist worksteal -m "not slow" $(FLAGS)

lint: .venv/dev-installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx eslint .
	npx tsc
	npm run -s esbuild | cmp -s - ui/web/bundle.js || { echo "ui/web/bundle.js is stale: npm run bundle"; exit 1; }
	npm run -s esbuild:explorer | cmp -s - segments/explorer/bundle.js || { echo "segments/explorer/bundle.js is stale: npm run bundle"; exit 1; }

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime-installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

.venv-lowest/installed: requirements.txt requirements-dev.txt
	$(PYTHON) -m venv --clear .venv-lowest
	sed 's/>=/==/' requirements.txt > .venv-lowest/requirements.txt
	.venv-lowest/bin/python -m pip install --quiet --only-binary :all: -r .venv-lowest/requirements.txt \
		pytest pytest-xdist playwright openpyxl
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
