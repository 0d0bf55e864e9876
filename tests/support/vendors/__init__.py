"""A fake of the OpenAI, Anthropic and Ollama HTTP APIs."""

from tests.support.vendors.server import (
    CUT_SHORT,
    ERROR_IN_STREAM,
    LENGTH_LIMIT,
    RATE_LIMITED,
    Call,
    FakeVendor,
)

__all__ = ["CUT_SHORT", "ERROR_IN_STREAM", "LENGTH_LIMIT", "RATE_LIMITED", "Call", "FakeVendor"]
