"""The slow part of indexing, which holds no transaction: read, chunk, embed."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from citewell.errors import EmptyDocumentError, UnavailableError
from citewell.ingest import chunking, contexts
from citewell.ingest.contexts import Contexts
from citewell.ingest.documents import UNTITLED, blob_name, title_of
from citewell.ingest.parsers import Format, parse, parse_markdown
from citewell.models.base import Embedder, Vectors
from citewell.search import languages, tokenizer
from citewell.search.bm25 import pack_counts, pack_phrases
from citewell.search.catalog import Entry
from citewell.search.vector_cache import pack_vector, shortened
from citewell.store.blobs import Blobs
from citewell.store.tables import Chunk, Document, SearchIndex

_EMBEDDING_BATCH = 64
_LANGUAGE_SAMPLE_CHUNKS = 8


@dataclass(frozen=True)
class Reading:
    document: Document
    title: str
    warnings: Sequence[str]
    language: str
    chunks: Sequence[chunking.Chunk]
    texts_to_embed: Sequence[str]  # For each chunk.


@dataclass(frozen=True)
class Preparation:
    blobs: Blobs
    contexts: Contexts
    stopping: threading.Event = field(default_factory=threading.Event)

    def read(self, document: Document, index: SearchIndex, embedder: Embedder) -> Reading:
        data = self.blobs.get(blob_name(document))
        if document.file_name:
            parsed = parse(data, Format(document.content_type))
        else:
            parsed = parse_markdown(data.decode())
        title = title_of(document, parsed.title)
        room = int(embedder.max_tokens * contexts.ROOM) if index.contextual else 0
        chunks = chunking.chunk_document(
            parsed,
            "" if title == UNTITLED else title,
            embedder.count_tokens,
            embedder.max_tokens - room,
        )
        if not chunks:
            raise EmptyDocumentError("The document holds no text to search.")

        texts, warnings = [chunk.search_text for chunk in chunks], list(parsed.warnings)
        language = languages.detect(
            " ".join(texts[:_LANGUAGE_SAMPLE_CHUNKS]), next(iter(index.languages), "en")
        )
        if index.contextual:
            sentences, problems = self.contexts.sentences(document, chunks, self.stopping)
            # Last, so that the embedder's limit cuts a long sentence and never the chunk.
            texts = [
                f"{text}\n{sentence}".strip()
                for text, sentence in zip(texts, sentences, strict=True)
            ]
            warnings += problems
        return Reading(document, title, warnings, language, chunks, texts)

    def embed(
        self, readings: Sequence[Reading], index: SearchIndex, embedder: Embedder
    ) -> list[Entry]:
        """Embeds several documents together, so that short ones still fill a batch."""
        texts = [text for reading in readings for text in reading.texts_to_embed]
        batches = []
        for start in range(0, len(texts), _EMBEDDING_BATCH):
            if self.stopping.is_set():
                raise UnavailableError("The server is stopping.")
            batches.append(embedder.embed_passages(texts[start : start + _EMBEDDING_BATCH]))
        ends = np.cumsum([len(reading.chunks) for reading in readings])
        vectors = np.split(shortened(np.concatenate(batches), index.wanted_dimensions), ends[:-1])
        return [_entry(*pair, index) for pair in zip(readings, vectors, strict=True)]


def _entry(reading: Reading, vectors: Vectors, index: SearchIndex) -> Entry:
    terms = [tokenizer.terms(chunk.search_text, reading.language) for chunk in reading.chunks]
    rows = [
        Chunk(
            index_key=index.key,
            document_id=reading.document.id,
            content=chunk.content,
            headings=list(chunk.headings),
            page=chunk.page,
            search_text=chunk.search_text,
            term_counts=pack_counts(chunk_terms),
            phrase_counts=pack_phrases(chunk_terms),
            vector=pack_vector(vector),
        )
        for chunk, chunk_terms, vector in zip(reading.chunks, terms, vectors, strict=True)
    ]
    return Entry(reading.document.id, rows, reading.language, terms)
