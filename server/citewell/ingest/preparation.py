"""The slow part of indexing, which holds no transaction: read, chunk, embed."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citewell.errors import EmptyDocumentError, UnavailableError
from citewell.ingest import chunking
from citewell.ingest.documents import blob_name, title_of
from citewell.ingest.parsers import Format, parse, parse_markdown
from citewell.models.base import Embedder, Vectors
from citewell.search import tokenizer
from citewell.search.bm25 import pack_counts
from citewell.search.catalog import Entry
from citewell.search.vector_cache import pack_vector
from citewell.store.blobs import Blobs
from citewell.store.tables import Chunk, Document, SearchIndex

_EMBEDDING_BATCH = 64


@dataclass(frozen=True)
class Reading:
    document: Document
    title: str
    warnings: Sequence[str]
    chunks: Sequence[chunking.Chunk]


def read(blobs: Blobs, document: Document, embedder: Embedder) -> Reading:
    data = blobs.get(blob_name(document))
    if document.file_name:
        parsed = parse(data, Format(document.content_type))
    else:
        parsed = parse_markdown(data.decode())
    title = title_of(document, parsed.title)
    chunks = chunking.chunk_document(parsed, title, embedder.count_tokens, embedder.max_tokens)
    if not chunks:
        raise EmptyDocumentError("The document holds no text to search.")
    return Reading(document, title, parsed.warnings, chunks)


def embed(
    readings: Sequence[Reading], index: SearchIndex, embedder: Embedder, stopping: threading.Event
) -> list[Entry]:
    """Embeds several documents together, so that short ones still fill a batch."""
    texts = [chunk.search_text for reading in readings for chunk in reading.chunks]
    batches = []
    for start in range(0, len(texts), _EMBEDDING_BATCH):
        if stopping.is_set():
            raise UnavailableError("The server is stopping.")
        batches.append(embedder.embed_passages(texts[start : start + _EMBEDDING_BATCH]))
    ends = np.cumsum([len(reading.chunks) for reading in readings])
    vectors = np.split(np.concatenate(batches), ends[:-1])
    return [_entry(*pair, index) for pair in zip(readings, vectors, strict=True)]


def _entry(reading: Reading, vectors: Vectors, index: SearchIndex) -> Entry:
    terms = [tokenizer.terms(chunk.search_text) for chunk in reading.chunks]
    rows = [
        Chunk(
            index_key=index.key,
            document_id=reading.document.id,
            content=chunk.content,
            headings=list(chunk.headings),
            page=chunk.page,
            search_text=chunk.search_text,
            term_counts=pack_counts(chunk_terms),
            vector=pack_vector(vector),
        )
        for chunk, chunk_terms, vector in zip(reading.chunks, terms, vectors, strict=True)
    ]
    return Entry(reading.document.id, rows, terms, vectors.shape[1])
