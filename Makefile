PYTHON ?= python$(shell cat .python-version)
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench browser test-lowest test-newest

# `make run ARGS="baskets.csv --port 8600"` passes arguments to `icd`.
run: $(VENV)/.has-app
	$(BIN)/icd $(ARGS)

test: $(VENV)/.has-dev browser
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

# The lower bounds of requirements.txt on PYTHON, and the latest releases on NEWEST_PYTHON, each in a new
# environment. uv finds that Python, or fetches it; a path works too.
NEWEST_PYTHON ?= 3.15
UV := $(BIN)/uv
OTHER = $(VENV)/$@

test-lowest: browser
	$(UV) venv --quiet --clear --seed --python $(PYTHON) $(OTHER)
	$(UV) pip compile --quiet --python $(OTHER) --resolution lowest-direct requirements.txt -o $(OTHER)/lowest.txt
	$(UV) pip install --quiet --python $(OTHER) --constraints $(OTHER)/lowest.txt --editable ".[test]"
	$(OTHER)/bin/pytest -n 2 --dist loadfile $(ARGS)

test-newest: browser
	$(UV) venv --quiet --clear --seed --python $(NEWEST_PYTHON) $(OTHER)
	$(UV) pip install --quiet --python $(OTHER) --editable ".[test]"
	$(OTHER)/bin/pytest -n 2 --dist loadfile $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The baselines get OpenBLAS's best code for this processor.
bench: $(VENV)/.has-bench browser
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks $(ARGS)

# The system's Chromium if there is one or it can be installed, else Playwright's own.
browser: $(VENV)/.has-dev
	@[ -n "$$ICD_BROWSER" ] || command -v chromium || command -v google-chrome \
		|| { [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release \
			&& apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium; } \
		|| $(BIN)/playwright install chromium

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-app: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@ $(VENV)/.has-app
