"""Times Haystack's in-memory hybrid search. Reads the work as JSON, and prints the times."""

# Haystack is installed in the peer's environment only.
# mypy: disable-error-code="import-not-found"

import json
import sys
import time
from importlib.metadata import version

from haystack import Document, Pipeline
from haystack.components.joiners import DocumentJoiner
from haystack.components.retrievers.in_memory import (
    InMemoryBM25Retriever,
    InMemoryEmbeddingRetriever,
)
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
    SentenceTransformersTextEmbedder,
)
from haystack_integrations.components.rankers.sentence_transformers import (
    SentenceTransformersSimilarityRanker,
)

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
RERANKED = 30
CHUNK_CHARACTERS = 800
OVERLAP_CHARACTERS = 120


def index(store: InMemoryDocumentStore, pages: list[str]) -> float:
    """Returns the seconds from cutting the first page until all chunks are stored."""
    embedder = SentenceTransformersDocumentEmbedder(model=EMBEDDER, progress_bar=False)
    embedder.warm_up()
    embedder.run([Document(content="This warms the model.")])
    started = time.perf_counter()
    chunks = [
        Document(id=f"{number}-{start}", content=page[start : start + CHUNK_CHARACTERS])
        for number, page in enumerate(pages)
        for start in range(0, len(page), CHUNK_CHARACTERS - OVERLAP_CHARACTERS)
    ]
    store.write_documents(embedder.run(chunks)["documents"])
    return time.perf_counter() - started


def search_pipeline(store: InMemoryDocumentStore) -> Pipeline:
    pipeline = Pipeline()
    for name, component in {
        "embedder": SentenceTransformersTextEmbedder(model=EMBEDDER, progress_bar=False),
        "vectors": InMemoryEmbeddingRetriever(store, top_k=RERANKED),
        "words": InMemoryBM25Retriever(store, top_k=RERANKED),
        "joiner": DocumentJoiner(join_mode="reciprocal_rank_fusion", top_k=RERANKED),
        "ranker": SentenceTransformersSimilarityRanker(model=RERANKER),
    }.items():
        pipeline.add_component(name, component)
    pipeline.connect("embedder.embedding", "vectors.query_embedding")
    pipeline.connect("vectors", "joiner")
    pipeline.connect("words", "joiner")
    pipeline.connect("joiner", "ranker")
    return pipeline


def ask(pipeline: Pipeline, question: str) -> float:
    """Returns the milliseconds that it took."""
    started = time.perf_counter()
    query = {"query": question}
    result = pipeline.run({"embedder": {"text": question}, "words": query, "ranker": query})
    if not result["ranker"]["documents"]:
        sys.exit(f"Haystack found nothing for {question!r}.")
    return (time.perf_counter() - started) * 1_000


def main() -> None:
    work = json.load(sys.stdin)
    store = InMemoryDocumentStore()
    seconds = index(store, work["pages"])
    pipeline = search_pipeline(store)
    for question in work["warm_up_questions"]:
        ask(pipeline, question)
    speed = {
        "name": f"Haystack {version('haystack-ai')}",
        "chunks": store.count_documents(),
        "indexing_seconds": seconds,
        "question_milliseconds": [ask(pipeline, question) for question in work["questions"]],
    }
    print(json.dumps(speed))


if __name__ == "__main__":
    main()
