"""Says in plain words why a connection failed. A library's own text is for the log."""

import errno
import socket
import ssl

import httpx2

_CERTIFICATE_FAULTS = {  # By OpenSSL's verification code.
    9: "is not valid yet",
    10: "has expired",
    18: "is self-signed",
    62: "is for another name",
    64: "is for another address",
}
_NO_ROUTE = errno.ENETUNREACH, errno.EHOSTUNREACH, errno.EADDRNOTAVAIL
_NO_TLS = "WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "UNKNOWN_PROTOCOL"
# The first kind that is among an error's causes names it.
_CAUSES: list[tuple[tuple[type[BaseException], ...], str]] = [
    ((socket.gaierror,), "the server's name was not found, so check its spelling"),
    ((ConnectionRefusedError,), "the server refused the connection, so check its port"),
    ((TimeoutError, httpx2.TimeoutException), "the server did not answer in time"),
    ((httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError), "the address is malformed"),
    ((httpx2.LocalProtocolError,), "a header holds characters that cannot be sent"),
    ((httpx2.DecodingError,), "the reply's compression is damaged"),
    ((httpx2.ConnectError,), "the server could not be reached"),
    ((httpx2.RemoteProtocolError,), "the server hung up, or sent something other than HTTP"),
]


def plain_cause(error: BaseException) -> str:
    """Returns a clause to follow a colon, such as "the server did not answer in time"."""
    causes = _chain(error)
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            fault = _CERTIFICATE_FAULTS.get(cause.verify_code, "is not from a trusted authority")
            return f"the server's certificate {fault}"
        if isinstance(cause, ssl.SSLError) and getattr(cause, "reason", None) in _NO_TLS:
            return "the server does not use encryption (TLS) on that port"
        if type(cause) is ssl.SSLError:
            return "no encrypted connection (TLS) could be agreed on"
        if isinstance(cause, OSError) and cause.errno in _NO_ROUTE:
            return "the server's network could not be reached"
    for kinds, words in _CAUSES:
        if any(isinstance(cause, kinds) for cause in causes):
            return words
    return "the connection broke off"


def _chain(error: BaseException | None) -> list[BaseException]:
    """Lists an error and its causes. httpcore hides the first of them as a mere context."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        if isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        else:
            error = error.__cause__ or error.__context__
    return chain
