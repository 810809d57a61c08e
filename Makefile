# PYTHON names the interpreter, and TORCH=cpu takes torch's build without CUDA. See scripts/install.sh.
ARGS ?=
BIN := .venv/bin
WORKERS = 3

ifneq ($(wildcard ../shared/data),)
export GENDERLENS_MIRROR ?= $(abspath ../shared/data)
endif

.PHONY: run fetch ui serve check test lint types suite install lock

# Options pass through ARGS: make run ARGS="--profile embedded"
run fetch ui serve: install
	@$(BIN)/genderlens $@ $(ARGS)

check: WORKERS = 2
check: ONLY = --ignore tests/end_to_end -m "not server"
check test: lint
	@$(MAKE) --no-print-directory --jobs 2 --keep-going types suite WORKERS=$(WORKERS) ONLY='$(ONLY)'

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo

types: install
	$(BIN)/mypy

suite: install
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder $(ONLY) $(ARGS)

install:
	@sh scripts/install.sh

# Pins every package at the version now in .venv. The CUDA packages keep their pins if it has torch's CPU build.
lock:
	{ $(BIN)/pip list --format=freeze --exclude genderlens --exclude pip | sed 's/+.*//'; \
		grep -E '^(cuda-|nvidia-|triton=)' constraints.txt; } | LC_ALL=C sort -s -u -f -t = -k 1,1 > .venv/constraints.txt
	mv .venv/constraints.txt constraints.txt
