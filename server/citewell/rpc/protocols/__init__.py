"""ProtocolService."""

from citewell.rpc.protocols.mcp_methods import McpMethods
from citewell.rpc.protocols.openai_methods import OpenAiMethods
from citewell.v1.protocol_service_pb2_grpc import ProtocolServiceServicer


class ProtocolService(OpenAiMethods, McpMethods, ProtocolServiceServicer):
    pass
