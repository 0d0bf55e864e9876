"""What the protos declare: each method's caller, role and routes. Nothing else lists them."""

from collections.abc import Iterator
from dataclasses import dataclass

from google.api import annotations_pb2
from google.protobuf import descriptor_pool
from google.protobuf.descriptor import FileDescriptor, MethodDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from citewell.v1 import (
    access_pb2,
    admin_service_pb2,
    asset_service_pb2,
    auth_service_pb2,
    chat_service_pb2,
    embed_service_pb2,
    ingest_service_pb2,
    protocol_service_pb2,
)

SERVICES = [
    service
    for module in (
        admin_service_pb2,
        asset_service_pb2,
        auth_service_pb2,
        chat_service_pb2,
        embed_service_pb2,
        ingest_service_pb2,
        protocol_service_pb2,
    )
    for service in module.DESCRIPTOR.services_by_name.values()
]

MAX_REQUEST_BYTES = 32 * 1024 * 1024

# They need no key, yet the widget calls them from other sites.
SHARE_CALLS = (
    "/citewell.v1.EmbedService/GetSharedContent",
    "/citewell.v1.EmbedService/GetSharedFile",
    "/citewell.v1.EmbedService/StartSharedPreview",
)


@dataclass(frozen=True)
class EdgeContract:
    """What Envoy needs to know about the API."""

    descriptor_set: bytes
    service_names: list[str]
    visitor_paths: list[str]  # gRPC and HTTP paths, with `{…}` for a variable segment.


def declared_access(path: str) -> tuple[int, access_pb2.MemberRole.ValueType]:
    """The caller and the least role, for a path such as `/citewell.v1.ChatService/Chat`."""
    try:
        method = descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
    except KeyError:
        return access_pb2.CALLER_UNSPECIFIED, access_pb2.MEMBER_ROLE_UNSPECIFIED
    options = method.GetOptions().Extensions
    return options[access_pb2.caller], options[access_pb2.role]


def edge_contract() -> EdgeContract:
    files: dict[str, FileDescriptor] = {}
    for service in SERVICES:
        files.update((file.name, file) for file in _with_imports(service.file))
    descriptor_set = FileDescriptorSet()
    for file in files.values():
        file.CopyToProto(descriptor_set.file.add())

    visitor_paths = []
    for service in SERVICES:
        for method in service.methods:
            path = f"/{service.full_name}/{method.name}"
            if declared_access(path)[0] == access_pb2.CALLER_VISITOR or path in SHARE_CALLS:
                visitor_paths += [path, _http_path(method)]
    names = [service.full_name for service in SERVICES]
    return EdgeContract(descriptor_set.SerializeToString(), names, visitor_paths)


def _with_imports(file: FileDescriptor) -> Iterator[FileDescriptor]:
    for imported in file.dependencies:
        yield from _with_imports(imported)
    yield file


def _http_path(method: MethodDescriptor) -> str:
    rule = method.GetOptions().Extensions[annotations_pb2.http]
    return str(getattr(rule, rule.WhichOneof("pattern")))
