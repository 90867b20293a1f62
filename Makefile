# Each target sets up its own environment in .venv. ARGS goes to the command: make run ARGS=--dry-run
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
MEMREPO := $(BIN)/python -m memrepo
DAILY := run extract consolidate inject log status doctor review compact commit diff

.PHONY: help demo $(DAILY) undo search test bench stress

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-12s %s\n", $$1, $$2}'

demo: .venv/.runs ## Turn recorded DSH sessions into a throwaway memory repo, and show the result
	@$(BIN)/python docs/demo/show.py

run: ## Extract from your session logs, then consolidate
extract: ## Only extract
consolidate: ## Only consolidate
inject: ## Print what a new session is given (ARGS="--cwd DIR" for another project)
log: ## List the memory repo's commits
status: ## Give counts, the backlog and failures
doctor: ## Check everything, and give the remedy
review: ## List what waits for your yes
compact: ## Retire unused facts
commit: ## Check and commit your hand edits
diff: ## Show how the last commit changed memories
undo: ## Reverse a commit: make undo ARGS=COMMIT
search: ## Search: make search ARGS="deploy staging"
$(DAILY) undo search: .venv/.runs
	@$(MEMREPO) $@ $(ARGS)

test: .venv/.develops ## Run ruff, mypy and pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 $(ARGS)

bench: .venv/.develops ## Measure accuracy and speed (ARGS picks parts; see docs/benchmarks.md)
	$(BIN)/python -m bench $(ARGS)

stress: .venv/.develops ## Run the fault tests at full size
	MEMREPO_STRESS=1 $(BIN)/pytest -q -n 2 $(addprefix tests/test_,faults.py fuzz.py hooks.py model_of_head.py sync.py) $(ARGS)

.venv/.runs: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.develops: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.runs
