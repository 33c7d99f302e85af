PYTHON ?= python3
BIN := .venv/bin

.PHONY: install run test test-scale lint bench

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q clustering hierarchy searchui
	$(BIN)/python -c 'from hierarchy.warming import warm_up; warm_up()'
	touch $@

run: install
	$(BIN)/python manage.py serve $(ARGS)

# A process for each core, and a file in one process, so that its tests share their site.
test: install
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile --no-loadscope-reorder $(ARGS)

# SCALE_TOOLS is a conda environment with both servers: see docs/deployment.md.
test-scale: install
	$(BIN)/pip install --quiet --editable '.[scale]'
	$(BIN)/python -m tests.scale $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# docs/benchmarks.md describes DATA, CARROT2 and ONLY.
bench: install
	$(BIN)/python -m tests.benchmarks '$(DATA)' $(ONLY) $(if $(CARROT2),--carrot2 '$(CARROT2)')
