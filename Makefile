PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraints constraints.txt
MODELS := .cache/test-models

.PHONY: demo test lint install test-models bench system-packages constraints docs

demo: .venv/base-installed
	$(BIN)/verifield extract samples/statement.pdf --out out --format json,html
	@echo "Open out/statement.html to see each value on its page."

test: install test-models system-packages
	$(BIN)/pytest --numprocesses 2 --dist loadscope $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install test-models system-packages
	VERIFIELD_MODELS=$${VERIFIELD_MODELS:-$(MODELS)} $(BIN)/python -m benchmarks.speed $(ARGS)

install: .venv/all-installed

test-models: $(MODELS)/laid-out

system-packages:
	@sh ops/install-system-packages.sh

docs: install
	$(BIN)/python -m tests.docs.settings_page
	$(BIN)/python -m verifield.export.result_schema > docs/schemas/result.json
	$(BIN)/python -m producers.schemas docs/schemas
	$(BIN)/python -m tests.viewer.built_in_schemas

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml \
		--extra paddle --extra modal --extra dev --constraints ops/opencv-pins.txt --output-file constraints.txt
	sh modal_gpu/requirements/lock.sh

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/base-installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q verifield workers producers modal_gpu
	@touch $@

.venv/all-installed: .venv/base-installed
	$(INSTALL) --editable '.[paddle,modal,dev]'
	@touch $@

$(MODELS)/laid-out: tests/lay_out_models.py | install
	$(BIN)/python tests/lay_out_models.py $(MODELS)
	@touch $@
