"""The certificates that outbound connections trust."""

import ssl
from functools import cache

import httpx2


@cache
def tls_context() -> ssl.SSLContext:
    """Shared, since reading them takes longer than most requests."""
    return httpx2.create_ssl_context()
