PYTHON ?= python3
BIN := .venv/bin

.PHONY: book serve lab test unit lint benchmark

book: .venv/has-book
	$(BIN)/lrlib-book . $(ARGS)

serve: .venv/has-book
	$(BIN)/lrlib-book . --serve

lab: .venv/has-book
	$(BIN)/lrlib-book . --lab $(ARGS)

test: .venv/has-test
	$(BIN)/pytest

unit: .venv/has-test
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto tests/unit

lint: .venv/has-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

benchmark: .venv/has-benchmark
	$(BIN)/python -m benchmarks $(ARGS)

.venv/has-book: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/has-test .venv/has-benchmark: .venv/has-%: .venv/has-book
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[$*]"
	touch $@
