"""Finds a model's files: in a folder, in Hugging Face's cache, or on its hub."""

import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RepositoryNotFoundError

from citewell.errors import ModelUnavailableError
from citewell.models.base import Reporter
from citewell.models.local.child import run_module
from citewell.outbound.failures import plain_cause

_HUB_TIMEOUT_SECONDS = 10
# Repositories also hold the same weights for other frameworks, often ten times the size.
_SETTINGS = ["*.json", "*.txt", "*.model", "*.jinja"]
_OTHER_FRAMEWORKS = ["onnx/*", "openvino/*"]
_SAFETENSORS, _PICKLED_WEIGHTS = "*.safetensors", "*pytorch_model*.bin"


def model_folder(name: str, report: Reporter, closed: threading.Event) -> Path:
    """Returns a model's folder, downloading the model only if it is not on this machine."""
    if Path(name).is_dir():
        return Path(name)
    with _explained(name):
        if folder := _cached(name):
            return folder
        with report(f"Downloading {name}"), tempfile.NamedTemporaryFile("r") as result:
            status = run_module(__name__, name, result.name, closed=closed)
            said = result.read()
    if status:
        raise ModelUnavailableError(said or f"The download of {name} ended with status {status}.")
    return Path(said)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise ModelUnavailableError(
            f"The model {name!r} is neither a folder nor on Hugging Face. "
            "Check the name, or set HF_TOKEN if it is private."
        ) from error
    except (OSError, httpx2.HTTPError) as error:
        raise ModelUnavailableError(
            f"Cannot download {name} ({_cause(error)}). "
            "Check the connection to Hugging Face, or name a folder that holds the model."
        ) from error


def _cause(error: OSError | httpx2.HTTPError) -> str:
    if isinstance(error, httpx2.HTTPStatusError | HfHubHTTPError):
        return f"the answer was the status {error.response.status_code}"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return plain_cause(error)


def is_on_disk(name: str) -> bool:
    try:
        return Path(name).is_dir() or _cached(name) is not None
    except (HFValidationError, OSError):
        return False


def _cached(name: str) -> Path | None:
    for weights in (_SAFETENSORS, _PICKLED_WEIGHTS):
        try:
            folder = _snapshot(name, weights, local_files_only=True)
        except FileNotFoundError:
            continue
        if any(folder.glob(weights)):
            return folder
    return None


def _download(name: str) -> Path:
    # This call fails at once where a download would retry each file for half a minute.
    files = huggingface_hub.model_info(name, timeout=_HUB_TIMEOUT_SECONDS).siblings or []
    has_safetensors = any(file.rfilename.endswith(".safetensors") for file in files)
    weights = _SAFETENSORS if has_safetensors else _PICKLED_WEIGHTS
    return _snapshot(name, weights, local_files_only=False)


def _snapshot(name: str, weights: str, *, local_files_only: bool) -> Path:
    return Path(
        huggingface_hub.snapshot_download(
            name,
            allow_patterns=[*_SETTINGS, weights],
            ignore_patterns=_OTHER_FRAMEWORKS,
            local_files_only=local_files_only,
        )
    )


def main(name: str, result: str) -> int:
    """Downloads a model in the child process, and writes its folder or the error to `result`."""
    try:
        with _explained(name):
            Path(result).write_text(str(_download(name)))
    except ModelUnavailableError as error:
        Path(result).write_text(str(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
