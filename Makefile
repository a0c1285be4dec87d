# ONNX Runtime, which the tests need, has no build for a later Python than the one in .python-version.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
VENV ?= .venv
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode
LOCK := $(BIN)/uv pip compile --quiet --upgrade --universal --no-header --no-annotate pyproject.toml --extra modal --extra dev
MODELS := .cache/test-models
PARALLEL := --numprocesses 2 --dist loadscope

.PHONY: demo test lint install test-models bench system-packages constraints docs

demo: .venv/base-installed
	$(BIN)/verifield extract samples/statement.pdf --out out --format json,html
	@echo "Open out/statement.html to see each value on its page."

test: install test-models system-packages
	$(BIN)/pytest $(PARALLEL) --ignore tests/engines
	.venv-paddle/bin/pytest $(PARALLEL) tests/engines

lint: .venv/all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install test-models system-packages
	VERIFIELD_MODELS=$${VERIFIELD_MODELS:-$(MODELS)} $(VENV)/bin/python -m benchmarks.speed $(ARGS)

install: .venv/all-installed .venv-paddle/installed

test-models: $(MODELS)/laid-out

system-packages:
	@sh ops/install-system-packages.sh

docs: install
	$(BIN)/python -m tests.docs.settings_page
	$(BIN)/python -m verifield.export.result_schema > docs/schemas/result.json
	$(BIN)/python -m producers.schemas docs/schemas
	$(BIN)/python -m tests.viewer.built_in_schemas

constraints: $(BIN)/uv
	$(LOCK) --extra onnx --output-file constraints.txt
	$(LOCK) --extra paddle --constraints ops/paddle-opencv.txt --output-file constraints-paddle.txt
	sh modal_gpu/requirements/lock.sh

$(BIN)/uv: .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet uv

.venv/base-installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --python .venv --constraints constraints.txt --editable .
	$(BIN)/python -m compileall -q verifield workers producers modal_gpu
	@touch $@

.venv/all-installed: .venv/base-installed
	$(INSTALL) --python .venv --constraints constraints.txt --editable '.[onnx,modal,dev]'
	@touch $@

# PaddleX holds NumPy, OpenCV and PyYAML at old versions, so it gets an environment of its own.
.venv-paddle/installed: pyproject.toml constraints-paddle.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-paddle
	$(INSTALL) --python .venv-paddle --constraints constraints-paddle.txt --editable '.[paddle,modal,dev]'
	@touch $@

$(MODELS)/laid-out: tests/lay_out_models.py | .venv/all-installed
	$(BIN)/python tests/lay_out_models.py $(MODELS)
	@touch $@
