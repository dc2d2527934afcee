# Every target sets up what it needs in .venv, at the versions of pins.txt.
PYTHON ?= python3
UV := .venv/bootstrap/bin/uv
INSTALL := $(UV) pip install --quiet --compile-bytecode --python .venv --constraint pins.txt
BIN := .venv/bin

ifneq ($(wildcard ../shared/data),)
export BENCH_MIRROR ?= $(abspath ../shared/data)
endif

.PHONY: demo test lint docs speed core everything

demo: core
	$(BIN)/bench run -m suite=quick
	$(BIN)/bench board

test: everything
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@# The layers are checked on the packages as they are installed, one inside the other.
	rm -rf build/layers && mkdir -p build/layers && cp -R bench build/layers
	cp -R baselines leaderboard tasks build/layers/bench
	cd build/layers && ../../$(BIN)/lint-imports --no-cache ../../pyproject.toml

docs: everything
	$(BIN)/mkdocs build

speed: everything
	$(BIN)/pytest tests/speed --benchmark-enable

core: .venv/core.installed
everything: .venv/everything.installed

# uv supplies Python 3.11, which DeepChem needs, where the machine has another.
.venv/created:
	$(PYTHON) -m venv .venv/bootstrap
	.venv/bootstrap/bin/pip install --quiet uv==0.14.0
	$(UV) venv --quiet --allow-existing --python 3.11 .venv
	touch $@

.venv/core.installed: .venv/created pyproject.toml pins.txt
	$(INSTALL) --editable .
	touch $@

.venv/everything.installed: .venv/created pyproject.toml pins.txt
	@# pip, unlike uv, follows the machine's settings to a build of PyTorch without CUDA.
	.venv/bootstrap/bin/pip --python $(BIN)/python install --quiet --constraint pins.txt torch
	$(INSTALL) --editable '.[deep,pretrain,xtb,joblib,slurm,ray,dev]'
	touch $@
