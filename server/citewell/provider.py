"""The places where models run. Settings, rows and adapters all name them."""

from enum import StrEnum


class Provider(StrEnum):
    LOCAL = "local"
    ANTHROPIC = "anthropic"
    OPENAI = "openai"
    OLLAMA = "ollama"
