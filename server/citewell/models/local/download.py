"""Finds a model's files: in a folder, in Hugging Face's cache, or on its hub."""

from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

from citewell.errors import ModelUnavailableError
from citewell.models.base import Reporter
from citewell.models.failures import first_line

_HUB_TIMEOUT_SECONDS = 10
# Repositories also hold the same weights for other frameworks, often ten times the size.
_SETTINGS = ["*.json", "*.txt", "*.model", "*.jinja"]
_OTHER_FRAMEWORKS = ["onnx/*", "openvino/*"]
_SAFETENSORS, _PICKLED_WEIGHTS = "*.safetensors", "*pytorch_model*.bin"


def model_folder(name: str, report: Reporter) -> Path:
    """Uses the network only for a model that is not on this machine yet."""
    if Path(name).is_dir():
        return Path(name)
    try:
        if folder := _cached(name):
            return folder
        with report(f"Downloading {name}"):
            return _download(name)
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise ModelUnavailableError(
            f"The model {name!r} is neither a folder nor on Hugging Face. "
            "Check the name, or set HF_TOKEN if it is private."
        ) from error
    except (OSError, httpx2.HTTPError) as error:
        raise ModelUnavailableError(
            f"Cannot download {name} ({first_line(error)}). "
            "Check the connection to Hugging Face, or name a folder that holds the model."
        ) from error


def is_on_disk(name: str) -> bool:
    return Path(name).is_dir() or _cached(name) is not None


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
