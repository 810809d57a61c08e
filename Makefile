# PYTHON names the interpreter, and TORCH=cpu takes torch's build without CUDA. See scripts/install.sh.
ARGS ?=
BIN := .venv/bin

ifneq ($(wildcard ../shared/data),)
export GENDERLENS_MIRROR ?= $(abspath ../shared/data)
endif

.PHONY: run fetch ui serve test types suite install lock

# Options pass through ARGS: make run ARGS="--profile embedded"
run fetch ui serve: install
	@$(BIN)/genderlens $@ $(ARGS)

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	@$(MAKE) --no-print-directory --jobs 2 --keep-going types suite

types: install
	$(BIN)/mypy

suite: install
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

install:
	@sh scripts/install.sh

# Pins every package at the version now in .venv. The CUDA packages keep their pins if it has torch's CPU build.
lock:
	{ $(BIN)/pip list --format=freeze --exclude genderlens --exclude pip | sed 's/+.*//'; \
		grep -E '^(cuda-|nvidia-|triton=)' constraints.txt; } | LC_ALL=C sort -s -u -f -t = -k 1,1 > .venv/constraints.txt
	mv .venv/constraints.txt constraints.txt
