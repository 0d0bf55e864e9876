"""The gRPC server: Citewell's services, health and reflection, behind the interceptors."""

import time

import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from citewell.accounts.backlog import Backlog
from citewell.app.services import Services
from citewell.jobs.threads import narrow_share
from citewell.rpc.assets.service import AssetService
from citewell.rpc.assets.site import Dashboard, PublicPages
from citewell.rpc.contract import SERVICES, max_request_bytes
from citewell.rpc.health import Health
from citewell.rpc.interceptors import (
    BacklogInterceptor,
    CredentialsInterceptor,
    LoadInterceptor,
    OutcomeInterceptor,
    RateLimitInterceptor,
)
from citewell.rpc.servicers import joined, method_groups
from citewell.rpc.streams import Streams
from citewell.v1.admin_service_pb2_grpc import add_AdminServiceServicer_to_server
from citewell.v1.asset_service_pb2_grpc import add_AssetServiceServicer_to_server
from citewell.v1.auth_service_pb2_grpc import add_AuthServiceServicer_to_server
from citewell.v1.chat_service_pb2_grpc import add_ChatServiceServicer_to_server
from citewell.v1.embed_service_pb2_grpc import add_EmbedServiceServicer_to_server
from citewell.v1.ingest_service_pb2_grpc import add_IngestServiceServicer_to_server
from citewell.v1.protocol_service_pb2_grpc import add_ProtocolServiceServicer_to_server

_MAX_PENDING_CALLS = 20_000  # What Envoy lets through.
# After their deadline, streams need a moment to send their `error` event.
_LAST_WORDS_SECONDS = 2


class RpcServer:
    def __init__(self, services: Services, site: PublicPages, dashboard: Dashboard) -> None:
        self._replies, self._watches = Streams(), Streams()
        self._executor, self._resumable = services.executor, services.resumable
        names = [service.full_name for service in SERVICES]
        self._health = Health(services.database, names)
        assets = AssetService(
            site, dashboard, services.database, self._health, services.settings.preview_origin
        )
        self.server = server = grpc.aio.server(
            interceptors=_interceptors(services),
            options=[
                ("grpc.max_receive_message_length", max_request_bytes()),
                # Or gRPC would widen its windows, and hold in memory what an upload has sent.
                ("grpc.http2.bdp_probe", 0),
                # Above Envoy's own limit, so that a browser's large cookies fail no call.
                ("grpc.max_metadata_size", 128 * 1024),
                # Past these gRPC would cancel a burst's calls, before they could be refused.
                ("grpc.server.max_pending_requests", _MAX_PENDING_CALLS),
                ("grpc.server.max_pending_requests_hard_limit", _MAX_PENDING_CALLS),
            ],
        )
        methods = joined(method_groups(services, self._replies, self._watches))
        add_AssetServiceServicer_to_server(assets, server)
        add_AdminServiceServicer_to_server(methods, server)
        add_AuthServiceServicer_to_server(methods, server)
        add_ChatServiceServicer_to_server(methods, server)
        add_EmbedServiceServicer_to_server(methods, server)
        add_IngestServiceServicer_to_server(methods, server)
        add_ProtocolServiceServicer_to_server(methods, server)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        reflection.enable_server_reflection(
            [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server
        )

    async def start(self, address: str) -> None:
        self.server.add_insecure_port(address)
        await self.server.start()

    def announce_stop(self) -> None:
        """Fails the health checks, and goes on serving."""
        self._health.is_stopping = True

    async def stop(self, grace_seconds: float) -> None:
        """Takes no new call, gives answers, exports and skills the grace, and ends watches."""
        self.announce_stop()
        self._watches.end_in(0)
        self._replies.end_in(grace_seconds)
        deadline = time.monotonic() + grace_seconds
        await self.server.stop(grace_seconds + _LAST_WORDS_SECONDS)
        await self._resumable.drain(deadline + _LAST_WORDS_SECONDS - time.monotonic())
        await self._executor.drain(deadline - time.monotonic())


def _interceptors(services: Services) -> list[grpc.aio.ServerInterceptor]:
    return [
        OutcomeInterceptor(),
        LoadInterceptor(services.settings.max_open_calls),
        CredentialsInterceptor(services.database, services.sessions),
        RateLimitInterceptor(services.rate_limits),
        BacklogInterceptor(Backlog(services.settings.max_question_wait_seconds, narrow_share)),
    ]
