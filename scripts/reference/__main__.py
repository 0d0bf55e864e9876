"""Its one option names the files to write."""

import json
import sys
from collections.abc import Callable

from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse

from . import markdown, openapi, policy
from .api import Api


def _json(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


_FILES: dict[str, Callable[[Api], str]] = {
    "openapi.json": lambda api: _json(openapi.document(api)),
    "grpc.md": markdown.reference,
    "service_config.json": lambda api: _json(policy.service_config(api)),
    "policy.py": policy.python_module,
}

if __name__ == "__main__":
    request = CodeGeneratorRequest.FromString(sys.stdin.buffer.read())
    api = Api(request)
    response = CodeGeneratorResponse(
        supported_features=CodeGeneratorResponse.FEATURE_PROTO3_OPTIONAL
    )
    for name in request.parameter.split(","):
        response.file.add(name=name, content=_FILES[name](api))
    sys.stdout.buffer.write(response.SerializeToString())
