PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
export PATH := $(CURDIR)/$(BIN):$(PATH)

PEER := build/peer
SETS = "$(or $(EVAL),$(error Name the folder that holds the sets: make $@ EVAL=folder))"

GENERATED := server/citewell/v1 docs/reference clients/typescript/src/gen clients/go/citewellv1 \
	clients/python/citewell_client/generated clients/java/src/main/resources
GO_PLUGINS := build/bin/protoc-gen-go build/bin/protoc-gen-go-grpc
RELEASED_API := proto/released.binpb
CLIENT := clients/typescript/dist/esm/index.js
CLIENT_SOURCES := $(shell find clients/typescript/src -type f) $(wildcard clients/typescript/*.*)
WIDGET_SOURCES := $(shell find widget/src widget/pages widget/landing -type f) $(wildcard widget/*.*)
DASHBOARD_SOURCES := $(shell find dashboard/src -type f) $(wildcard dashboard/*.*)

.PHONY: setup run test test-clients lint generate check-generated freeze-api lock wheel \
	bench bench-scale bench-streams bench-soak bench-quality bench-plot \
	bench-sync bench-sites bench-files bench-widget bench-console bench-gaps

setup: .venv/installed widget/dist/widget.js dashboard/dist/index.html ## Install, and build the pages

run: setup ## Index the manual, or DOCS=folder or site, and serve a page with the widget
	@$(BIN)/citewell demo $(if $(DOCS),"$(DOCS)")

test: setup ## Run every test but the clients'. The browser tests need Chromium or Chrome
	npm test
	$(BIN)/pytest --numprocesses 2 --dist loadfile --ignore tests/clients

test-clients: setup ## Build each client's package and use it. Needs Go, Java with Maven, and jq
	$(BIN)/pytest --numprocesses 2 --dist loadgroup tests/clients

lint: setup build/googleapis ## Run the linters and type checkers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code proto
	$(if $(wildcard $(RELEASED_API)),$(BIN)/buf breaking proto --against $(RELEASED_API))
	$(BIN)/shellcheck --external-sources --source-path SCRIPTDIR clients/grpcurl/*.sh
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

lock: $(UV) ## Pin the versions in both requirements.txt files
	$(UV) pip compile pyproject.toml --group dev --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.txt
	$(UV) pip compile bench/peer/requirements.in --constraints requirements.txt --universal \
		--python-version 3.11 --quiet --no-annotate --custom-compile-command "make lock" \
		--output-file bench/peer/requirements.txt

wheel: $(UV) ## Build a wheel into dist/
	$(UV) build --wheel

bench: .venv/installed $(PEER)/installed ## Time Citewell beside Haystack. EVAL=folder of sets, ARGS=options
	@$(BIN)/python -m bench.speed $(SETS) --peer-python $(PEER)/bin/python $(ARGS)

bench-scale: .venv/installed ## Measure at 10,000 and 100,000 chunks. EVAL=folder, ARGS=options
	@$(BIN)/python -m bench.scale $(SETS) $(ARGS)

bench-streams: .venv/installed ## Hold 1,000 answers open. EVAL=folder, ARGS=options
	@$(BIN)/python -m bench.streams $(SETS) $(ARGS)

bench-soak: .venv/installed ## Watch memory and descriptors for ten minutes. EVAL=folder, ARGS=options
	@$(BIN)/python -m bench.soak $(SETS) $(ARGS)

bench-quality: .venv/installed ## Score every set into build/quality. EVAL=folder, ARGS=options
	@$(BIN)/python -m bench.quality $(SETS) $(ARGS)

bench-sync: .venv/installed ## Crawl 500 and 5,000 generated pages, twice. EVAL=folder, ARGS=options
	@$(BIN)/python -m bench.sync $(SETS) $(ARGS)

bench-sites: .venv/installed ## Crawl three of Debian's manuals and question them. ARGS=options
	@$(BIN)/python -m bench.sites $(ARGS)

bench-files: .venv/installed ## Read a usual file and one ten times its size, in each format
	@$(BIN)/python -m bench.files

bench-widget: setup ## Time the browser's tasks while a long answer streams
	@$(BIN)/python -m bench.widget $(ARGS)

bench-console: setup ## Time the dashboard's lists and charts at two sizes. ARGS=options
	@$(BIN)/python -m bench.console $(ARGS)

bench-gaps: .venv/installed ## Score the grouping of gaps on labelled pairs. ARGS=options
	@$(BIN)/python -m bench.gaps $(ARGS)

bench-plot: $(PEER)/installed ## Draw kept against refused from build/quality
	$(PEER)/bin/python bench/plot.py build/quality docs/images/gate.svg $(ARGS)

$(PEER)/installed: bench/peer/requirements.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python $(PEER)
	$(UV) pip sync --python $(PEER) $<
	touch $@

$(UV):
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Citewell needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.13.15

.venv/installed: requirements.txt pyproject.toml | $(UV)
	$(UV) pip install --compile-bytecode --python .venv --requirements requirements.txt --editable .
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
