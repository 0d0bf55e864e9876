"""Stands in front of the real server, behind TLS, as one that is newer and less reliable."""

import json
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import httpx2
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from citewell.v1.asset_service_pb2 import Health
from citewell.v1.chat_service_pb2 import ChatEvent
from citewell.v1.errors_pb2 import ERROR_REASON_MODEL_UNAVAILABLE, StreamError
from tests.support.server import wait_for

# Field 99, holding two bytes. Alone it is an unknown event, and after a message an unknown field.
UNKNOWN_FIELD = b"\x9a\x06\x02hi"


class Relay(grpc.GenericRpcHandler):
    def __init__(self, channel):
        self._channel = channel
        self._watch_ended = threading.Event()
        self.calls = Counter()

    def service(self, details):
        name = details.method.rpartition("/")[2]

        def handle(requests, context):
            self.calls[name] += 1
            request = next(requests)
            headers = [it for it in details.invocation_metadata if it.key == "authorization"]
            real = self._channel.stream_stream(details.method)
            yield from self._reply(
                name, request, context, lambda: real(iter([request]), 60, headers)
            )

        return grpc.stream_stream_rpc_method_handler(handle)

    def _reply(self, name, request, context, forward):
        if name == "CreateTag" or (name == "ListTags" and self.calls[name] == 1):
            context.abort(grpc.StatusCode.UNAVAILABLE, "Restarting.")
        elif name == "GetTag":
            _abort_for_a_new_reason(context)
        elif name == "GetUsage":
            wait_for(lambda: not context.is_active(), "the deadline")
        elif name == "GetHealth":
            cancelled = self._watch_ended.wait(30)
            yield Health(status="cancelled" if cancelled else "open").SerializeToString()
        elif name == "Chat" and b"fail" in request:
            error = StreamError(code=ERROR_REASON_MODEL_UNAVAILABLE, message="No model.")
            yield ChatEvent(error=error).SerializeToString()
        elif name == "Chat" and b"stop" in request:
            yield ChatEvent(token={"text": "Half an"}).SerializeToString()
        else:
            replies = forward()
            context.add_callback(replies.cancel)
            if name == "WatchIngestion":
                context.add_callback(self._watch_ended.set)
            for reply in replies:
                if name == "Chat":
                    yield UNKNOWN_FIELD
                yield reply + UNKNOWN_FIELD


def _abort_for_a_new_reason(context):
    info = error_details_pb2.ErrorInfo(reason="ERROR_REASON_NEW", domain="citewell")
    status = status_pb2.Status(code=grpc.StatusCode.NOT_FOUND.value[0], message="Gone.")
    status.details.add().Pack(info)
    trailers = rpc_status.to_status(status).trailing_metadata
    context.set_trailing_metadata((*trailers, ("x-error-reason", info.reason)))
    context.abort(grpc.StatusCode.NOT_FOUND, status.message)


@contextmanager
def relaying(server, folder, envoy):
    """Yields the relay, with its `url` and the `ca_file` that its certificate needs."""
    certificate, key, socket = folder / "ca.pem", folder / "key.pem", "127.0.0.1:0"
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=relay"),
            *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate),
        ],
        check=True,
        capture_output=True,
    )
    with server.channel() as channel:
        relay = Relay(channel)
        inner = grpc.server(ThreadPoolExecutor(8), [relay])
        config = _envoy_config(inner.add_insecure_port(socket), certificate, key)
        inner.start()
        admin = folder / "admin"
        flags = ["--disable-hot-restart", "--concurrency", "1", "--log-level", "error"]
        with subprocess.Popen(
            [envoy, *flags, "--admin-address-path", admin, "--config-yaml", json.dumps(config)]
        ) as front:
            try:
                relay.url = f"https://{wait_for(lambda: _listener(admin), 'Envoy')}"
                relay.ca_file = certificate
                yield relay
            finally:
                front.kill()
                inner.stop(0)


def _listener(admin):
    address = admin.exists() and admin.read_text()
    if address and httpx2.get(f"http://{address}/ready", trust_env=False).is_success:
        return (
            httpx2.get(f"http://{address}/listeners", trust_env=False).text.split("::")[1].strip()
        )
    return None


def _envoy_config(port, certificate, key):
    def typed(kind, **fields):
        return {"@type": f"type.googleapis.com/envoy.extensions.{kind}", **fields}

    def named(kind, **fields):
        return {"name": kind, "typed_config": typed(kind, **fields)}

    def loopback(port):
        return {"socket_address": {"address": "127.0.0.1", "port_value": port}}

    routes = [{"match": {"prefix": "/"}, "route": {"cluster": "relay", "timeout": "0s"}}]
    http = named(
        "filters.network.http_connection_manager.v3.HttpConnectionManager",
        stat_prefix="relay",
        route_config={"virtual_hosts": [{"name": "all", "domains": ["*"], "routes": routes}]},
        http_filters=[
            named("filters.http.grpc_web.v3.GrpcWeb"),
            named("filters.http.router.v3.Router"),
        ],
    )
    pair = {
        "certificate_chain": {"filename": str(certificate)},
        "private_key": {"filename": str(key)},
    }
    tls = named(
        "transport_sockets.tls.v3.DownstreamTlsContext",
        common_tls_context={"alpn_protocols": ["h2", "http/1.1"], "tls_certificates": [pair]},
    )
    options = "upstreams.http.v3.HttpProtocolOptions"
    http2 = typed(options, explicit_http_config={"http2_protocol_options": {}})
    endpoints = [{"lb_endpoints": [{"endpoint": {"address": loopback(port)}}]}]
    cluster = {
        "name": "relay",
        "typed_extension_protocol_options": {f"envoy.extensions.{options}": http2},
        "load_assignment": {"cluster_name": "relay", "endpoints": endpoints},
    }
    chains = [{"filters": [http], "transport_socket": tls}]
    listener = {"name": "tls", "address": loopback(0), "filter_chains": chains}
    return {
        "admin": {"address": loopback(0)},
        "static_resources": {"listeners": [listener], "clusters": [cluster]},
    }
