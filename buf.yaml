version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD, COMMENTS]
      # As in Google's AIPs, methods return the resource itself.
      except:
        - RPC_REQUEST_RESPONSE_UNIQUE
        - RPC_RESPONSE_STANDARD_NAME
      ignore_only:
        # Chat and ChatEvents are one stream in two encodings, so they share a request.
        RPC_REQUEST_STANDARD_NAME: [proto/citewell/v1/chat_service.proto]
  # google/api/*.proto, which `make` copies here from the googleapis-common-protos wheel.
  - path: build/googleapis
    lint:
      ignore: [build/googleapis]
breaking:
  use: [FILE]
