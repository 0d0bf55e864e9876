version: v2
clean: true
inputs:
  - directory: proto
plugins:
  - local: [python, scripts/protoc_gen_python.py]
    out: build/python
    strategy: all
  - local: protoc-gen-mypy
    out: build/python
    opt: quiet
  - local: protoc-gen-mypy_grpc
    out: build/python
    opt: [quiet, only_async]
  - local: node_modules/.bin/protoc-gen-es
    out: clients/typescript/src/gen
    opt: [target=ts, import_extension=js]
    include_imports: true
    # Browsers have no use for HTTP bindings, and they are a third of the bundle.
    exclude_types: [google.api.http]
