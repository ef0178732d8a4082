PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve test lint records manual bench soak tools

serve: .venv/site
	.venv/bin/mkdocs serve

test: tools lint
	.venv/bin/pooldocs check --strict
	.venv/bin/pooldocs test --junit rehearsal.xml
	.venv/bin/pytest -n 3 --dist worksteal

lint: .venv/dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports --no-logo

records: tools
	.venv/bin/pooldocs test --record

manual: .venv/dev
	.venv/bin/python tools/manual.py

bench: .venv/dev
	.venv/bin/pip install --quiet mkdocs-macros-plugin
	.venv/bin/python tools/bench.py

soak: tools
	.venv/bin/pytest -s tests/soak/faults.py tests/soak/sites.py

tools: .venv/dev
	tools/install-host-tools.sh

.venv/site: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/site
	.venv/bin/pip install --quiet --editable '.[dev,rehearsal]'
	touch $@
