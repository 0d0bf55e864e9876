"""Models that run on this machine. Only `torch_models`, `export` and `chat` import torch."""

import os

# Both libraries report usage to their makers by default, and read these as they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
