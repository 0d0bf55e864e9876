"""Cuts a document into passages that follow its headings and fit an embedding model."""

from citewell.ingest.chunking.chunks import Chunk, chunk_document

__all__ = ["Chunk", "chunk_document"]
