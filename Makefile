PYTHON ?= python3
BIN := .venv/bin

.PHONY: run quick test lint

run: .venv/runtime-installed
	$(BIN)/streamlit run app.py --server.address=127.0.0.1 $(FLAGS)

quick: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow" $(FLAGS)

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist worksteal $(FLAGS)

lint: .venv/dev-installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx eslint .
	npx tsc
	npm run -s esbuild | cmp -s - ui/web/bundle.js || { echo "ui/web/bundle.js is stale: npm run bundle"; exit 1; }

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime-installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
