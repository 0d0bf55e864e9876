import contextlib

import platformdirs
import pytest

from citewell.models.library import ModelLibrary
from tests.support.vendors import FakeVendor


@pytest.fixture(scope="session")
def model_cache():
    return platformdirs.user_cache_path("citewell") / "models"


@pytest.fixture
def library(model_cache):
    with contextlib.closing(ModelLibrary(model_cache, "onnx", contextlib.nullcontext)) as library:
        yield library


@pytest.fixture
def vendor():
    with FakeVendor() as vendor:
        yield vendor


@pytest.fixture
def ambient_credentials(monkeypatch):
    """Everything that the SDKs read from the environment. Each value contains "ambient"."""
    for name in (
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "OLLAMA_API_KEY",
        "OPENAI_ADMIN_KEY",
        "OPENAI_API_KEY",
        "OPENAI_ORG_ID",
        "OPENAI_PROJECT_ID",
    ):
        monkeypatch.setenv(name, "ambient")
    for name in ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Api-Key: ambient\nAuthorization: Bearer ambient")
    with FakeVendor() as decoy:
        for name in ("ANTHROPIC_BASE_URL", "OLLAMA_HOST", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, decoy.base_url("ollama"))
        yield
        assert decoy.requests == []
