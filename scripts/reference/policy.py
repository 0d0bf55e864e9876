"""What clients need to know of each method before they call it."""

import json
from typing import Any

from .api import Api

_RETRY_POLICY = {
    "maxAttempts": 4,
    "initialBackoff": "0.5s",
    "maxBackoff": "4s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE"],
}


def service_config(api: Api) -> dict[str, Any]:
    """gRPC's own format. Only calls that change nothing are retried."""
    reads = [method.descriptor for method in api.methods if method.is_read]
    names = [{"service": read.containing_service.full_name, "method": read.name} for read in reads]
    return {"methodConfig": [{"name": names, "retryPolicy": _RETRY_POLICY}]}


def python_module(api: Api) -> str:
    """betterproto2 keeps no options, from which the other clients read who may call a method."""
    management = [method.grpc_path for method in api.methods if method.is_management]
    return (
        '"""Generated from proto/ by `make generate`. Do not edit."""\n\n'
        f"MANAGEMENT_METHODS = frozenset({json.dumps(management, indent=4)})\n\n"
        f'SERVICE_CONFIG = """{json.dumps(service_config(api), indent=1)}"""\n'
    )
