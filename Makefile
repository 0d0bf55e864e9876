PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
export PATH := $(CURDIR)/$(BIN):$(PATH)
# Without cached bytecode, each start of a server would compile its libraries again.
unexport PYTHONDONTWRITEBYTECODE

PEER := build/peer
DATA = $(if $(EVAL),"$(EVAL)") $(VISITORS) $(if $(PAGES),"$(PAGES)")

GENERATED := server/citewell/v1 docs/reference clients/typescript/src/gen clients/go/citewellv1 \
	clients/python/citewell_client/generated clients/java/src/main/resources
GO_PLUGINS := build/bin/protoc-gen-go build/bin/protoc-gen-go-grpc
RELEASED_API := proto/released.binpb
CLIENT := clients/typescript/dist/esm/index.js
CLIENT_SOURCES := $(shell find clients/typescript/src -type f) $(wildcard clients/typescript/*.*)
WIDGET_SOURCES := $(shell find widget/src widget/pages widget/landing -type f) $(wildcard widget/*.*)
DASHBOARD_SOURCES := $(shell find dashboard/src -type f) $(wildcard dashboard/*.*)

# Root runs Postgres as nobody, who may be unable to enter the checkout.
COMPONENTS ?= $(if $(filter 0,$(shell id -u)),/opt/citewell-components,$(CURDIR)/build/components)
LLAMA_CPP ?= $(CURDIR)/build/llama.cpp
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
# The tests that run on Postgres as well as on SQLite, since a store could get these wrong.
CONTRACT ?= $(addprefix tests/,analytics chat/test_chat.py checks/test_checks.py handoffs/test_handoffs.py \
	curated/test_curated_answers.py notices review summaries rpc/test_repeats.py \
	gaps/test_merges.py search/test_search.py search/test_trust.py skills/test_writes.py \
	visitor_search \
	$(patsubst %,answer/test_%.py,cache languages) \
	$(patsubst %,conversations/test_%.py,erased_words erasure private_mode retention) \
	$(patsubst %,embeds/test_%.py,embeds shares uploads versions) \
	$(patsubst %,ingest/test_%.py,documents embedding_models large_documents tags))
TEST_WORKERS ?= 2
# Files keep their order, so that one browser serves a whole folder of them.
BY_FILE := --dist loadfile --no-loadscope-reorder

.PHONY: help setup models components bubblewrap run test test-skills test-cluster test-clients test-real-model \
	lint lint-python lint-protos lint-web generate check-generated freeze-api record-release lock wheel fit \
	bench bench-plot

setup: .venv/installed widget/dist/widget.js dashboard/dist/index.html ## Install, and build the pages

help: ## List the targets and the benchmarks
	@awk -F ':.*## ' '/^[a-z%-]+:.*## / { printf "%-20s%s\n", $$1, $$2 }' Makefile
	@printf '\nBenchmarks:\n'
	@grep -l '^if __name__' bench/*.py | grep -v -e /fit -e /speed -e /plot | xargs awk \
		'FNR == 1 { gsub(/"""/, ""); name = FILENAME; gsub(/^bench.|\.py$$/, "", name); \
		gsub(/_/, "-", name); printf "bench-%-14s%s\n", name, $$0 }'

run: setup ## Index the manual, or DOCS=folder or site, and serve a page with the widget. ARGS=options
	@$(BIN)/citewell demo $(if $(DOCS),"$(DOCS)") $(ARGS)

models: .venv/installed ## Download and export the default models
	$(BIN)/python -m tests.support.prepare_models

components: $(COMPONENTS)/bin/weed ## Install Postgres, Valkey and SeaweedFS. Needs micromamba

test: setup models ## Test one server, the widget and the dashboard. Needs Chromium or Chrome
	npm test
	$(BIN)/pytest --numprocesses $(TEST_WORKERS) $(BY_FILE) $(addprefix --ignore tests/,clients cluster real_model skills)

test-skills: setup models bubblewrap ## Test skills with the example shop, an MCP server and the sandbox
	$(BIN)/pytest --numprocesses 2 $(BY_FILE) tests/skills

bubblewrap:
	command -v bwrap >/dev/null || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq bubblewrap; }

test-cluster: setup models components ## Test two servers and two workers on the real components
	$(BIN)/pytest --cluster $(COMPONENTS)/bin tests/cluster tests/releases $(CONTRACT)

test-clients: setup models ## Build each client's package and use it. Needs Go, Java with Maven, and jq
	$(BIN)/pytest --numprocesses 2 --dist loadgroup tests/clients

test-real-model: setup models $(LLAMA_CPP)/bin/llama-server ## Try the guards on a small real chat model. Needs micromamba
	$(BIN)/pytest --capture no --llama-cpp $(LLAMA_CPP)/bin tests/real_model

lint: lint-python lint-web lint-protos ## Run the linters and type checkers

lint-python: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/shellcheck --external-sources --source-path SCRIPTDIR clients/grpcurl/*.sh deploy/*.sh .ci/run

lint-protos: build/googleapis
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code proto
	$(if $(wildcard $(RELEASED_API)),$(BIN)/buf breaking proto --against $(RELEASED_API))

lint-web: $(CLIENT)
	npm run lint
	npm run typecheck

generate: node_modules/.package-lock.json build/googleapis $(GO_PLUGINS) ## Regenerate from proto/. Needs Go
	$(BIN)/buf generate
	rm -rf server/citewell/v1
	mkdir server/citewell/v1
	cp build/python/citewell/v1/*_pb2.py* build/python/citewell/v1/*_service_pb2_grpc.py* server/citewell/v1
	echo '"""Generated from proto/ by `make generate`. Do not edit."""' > server/citewell/v1/__init__.py

check-generated: generate ## Fail if the committed code differs from what proto/ generates
	git diff --exit-code -- $(GENERATED)
	test -z "$$(git ls-files --others --exclude-standard -- $(GENERATED))"

freeze-api: build/googleapis ## At a release: record the API, which `make lint` then keeps unbroken
	$(BIN)/buf build proto --exclude-source-info --output $(RELEASED_API)

record-release: setup models components ## At a release: keep what it stores, for every later one to open
	$(BIN)/pytest --cluster $(COMPONENTS)/bin tests/releases/record.py

lock: $(UV) ## Pin the versions in both requirements.txt files
	$(UV) pip compile pyproject.toml --group dev --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.txt
	$(UV) pip compile bench/peer/requirements.in --constraints requirements.txt --universal \
		--python-version 3.11 --quiet --no-annotate --custom-compile-command "make lock" \
		--output-file bench/peer/requirements.txt

wheel: $(UV) ## Build a wheel into dist/
	$(UV) build --wheel

bench: .venv/installed $(PEER)/installed ## Time Citewell beside Haystack. EVAL=folder of sets
	@$(BIN)/python -m bench.speed $(DATA) --peer-python $(PEER)/bin/python $(ARGS)

bench-%: setup ## Run bench/%.py, with its data in EVAL, VISITORS or PAGES, and its options in ARGS
	@$(BIN)/python -m bench.$(subst -,_,$*) $(DATA) $(ARGS)

bench-plot: $(PEER)/installed ## Draw kept against refused from build/quality
	$(PEER)/bin/python bench/plot.py build/quality docs/images/gate.svg $(ARGS)

fit: .venv/installed ## Fit the ranker and the gate. EVAL=folder, VISITORS="folder…"
	@$(BIN)/python -m bench.fit $(DATA) $(ARGS)

$(PEER)/installed: bench/peer/requirements.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python $(PEER)
	$(UV) pip sync --python $(PEER) $<
	touch $@

$(COMPONENTS)/bin/weed:
	micromamba create --yes --quiet --prefix $(COMPONENTS) --channel conda-forge \
		postgresql=18 pgvector=0.8 valkey-server=9 seaweedfs=4.18

$(LLAMA_CPP)/bin/llama-server:
	micromamba create --yes --quiet --prefix $(LLAMA_CPP) --channel conda-forge "llama.cpp=*=cpu*"

$(UV):
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Citewell needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.13.15

.venv/installed: requirements.txt pyproject.toml | $(UV)
	$(UV) pip install --python .venv --requirements requirements.txt --editable .
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci

$(CLIENT): node_modules/.package-lock.json $(CLIENT_SOURCES)
	npm run build --workspace clients/typescript

widget/dist/widget.js: $(CLIENT) $(WIDGET_SOURCES)
	npm run build --workspace widget

dashboard/dist/index.html: $(CLIENT) $(DASHBOARD_SOURCES)
	npm run build --workspace dashboard

build/googleapis: .venv/installed
	mkdir -p $@/google/api
	cp $(addprefix .venv/lib/python*/site-packages/google/api/,annotations.proto http.proto httpbody.proto) $@/google/api
	touch $@

build/bin/%: scripts/go-tools/go.mod
	go -C scripts/go-tools build -o $(CURDIR)/$@ $$(go -C scripts/go-tools list tool | grep '/$*$$')
