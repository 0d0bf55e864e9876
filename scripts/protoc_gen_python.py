"""A buf plugin for Python's messages and gRPC stubs, whose generators exist only inside protoc."""

import sys
import tempfile
from pathlib import Path

from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc


def generate(request: CodeGeneratorRequest, folder: Path) -> CodeGeneratorResponse:
    descriptors = folder / "descriptors.binpb"
    descriptors.write_bytes(FileDescriptorSet(file=request.proto_file).SerializeToString())
    with_services = [file.name for file in request.source_file_descriptors if file.service]
    for output, files in ("python", request.file_to_generate), ("grpc_python", with_services):
        flags = [f"--descriptor_set_in={descriptors}", f"--{output}_out={folder}"]
        if protoc.main(["protoc", *flags, *files]) != 0:
            return CodeGeneratorResponse(error=f"protoc --{output}_out failed")

    response = CodeGeneratorResponse(
        supported_features=CodeGeneratorResponse.FEATURE_PROTO3_OPTIONAL
    )
    for path in sorted(folder.rglob("*.py")):
        response.file.add(name=path.relative_to(folder).as_posix(), content=path.read_text())
    return response


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        plugin_request = CodeGeneratorRequest.FromString(sys.stdin.buffer.read())
        sys.stdout.buffer.write(generate(plugin_request, Path(scratch)).SerializeToString())
