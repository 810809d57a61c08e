PYTHON ?= python3
ARGS ?=
BIN := .venv/bin
INSTALLED := .venv/.installed

ifneq ($(wildcard ../shared/data),)
export GENDERLENS_MIRROR ?= $(abspath ../shared/data)
endif

.PHONY: run fetch ui serve test types suite install lock

# Options pass through ARGS: make run ARGS="--profile embedded"
run fetch ui serve: $(INSTALLED)
	@$(BIN)/genderlens $@ $(ARGS)

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	@$(MAKE) --no-print-directory --jobs 2 --keep-going types suite

types: $(INSTALLED)
	$(BIN)/mypy

suite: $(INSTALLED)
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	@echo "Installing into .venv, which takes a few minutes (log: .venv/install.log)" >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install --constraint constraints.txt --editable '.[dev]' > .venv/install.log 2>&1 \
		|| { tail -n 20 .venv/install.log >&2; exit 1; }
	@$(BIN)/python -m compileall -q src
	@touch $@

# Pins every indirect dependency at the version now in .venv.
lock:
	$(BIN)/pip list --format=freeze --exclude genderlens --exclude pip | sed 's/+.*//' > constraints.txt
