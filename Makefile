# Choose the interpreter with `make book PYTHON=python3.12`.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: book test quick lint serve lab exercises install pins

book: install
	$(BIN)/tdcourse build

PYTEST := $(BIN)/python -m pytest -rfEs -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# pytest also runs strict nbval on the solutions. -rs says what it skipped, and why.
test: lint book
	TDCOURSE_SITE=_build/site $(PYTEST)

quick: lint
	$(PYTEST) -m "not slow"

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

serve: install
	$(BIN)/tdcourse serve

lab: install
	$(BIN)/tdcourse notebooks
	$(BIN)/jupyter lab notebooks

exercises: install
	$(BIN)/python -m tdcourse.exercises

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 to 3.13 is needed. Name one: make book PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $@

# Needs uv. Keeps the pins that still fit pyproject.toml; `make pins UPGRADE=--upgrade` renews all.
pins:
	echo '-e .[book,grade,notebooks,pdf,test]' | uv pip compile - --quiet $(UPGRADE) \
		--universal --python-version 3.11 --fork-strategy fewest --no-annotate \
		--custom-compile-command 'make pins' --output-file requirements.txt
