"""Embedders, rerankers and chat models, behind the protocols in `base`."""
