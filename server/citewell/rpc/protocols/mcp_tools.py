"""The tools that the MCP server offers one caller."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from citewell.accounts.callers import Caller, KeyCaller, find_project, is_manager
from citewell.accounts.projects import Projects
from citewell.accounts.rate_limits import RateLimits
from citewell.answer.pipeline import Pipeline
from citewell.answer.questions import MAX_QUESTION_LENGTH, checked_question, question_for
from citewell.answer.trace import Trace
from citewell.answer.values import Question
from citewell.errors import NotFoundError
from citewell.ingest import documents
from citewell.rpc.ingest.search import DEFAULT_HITS, MAX_HITS
from citewell.rpc.protocols import relaying
from citewell.rpc.protocols.relaying import Relay
from citewell.skills.schemas import Schema, fields, text
from citewell.store.database import Database
from citewell.store.tables import Chunk

FETCHED_CHARACTERS = 50_000

Json = dict[str, Any]

_WORDS = text("In plain words, clear by itself.", maxLength=MAX_QUESTION_LENGTH)
_ASK = fields(["question"], question=_WORDS)
_SEARCH = fields(
    ["query"],
    query=_WORDS,
    limit={"type": "integer", "minimum": 1, "maximum": MAX_HITS, "default": DEFAULT_HITS},
)
_FETCH = fields(
    ["id"],
    id=text("The id of a search's result, or a citation's document_id.", pattern=r"^\w{1,100}$"),
    offset={"type": "integer", "minimum": 0, "description": "The last fetch's next_offset."},
)


@dataclass(frozen=True)
class McpTool:
    description: str
    parameters: Schema
    run: Callable[..., Awaitable[Json]]


@dataclass(frozen=True)
class McpTools:
    database: Database
    projects: Projects
    pipeline: Pipeline
    rate_limits: RateLimits
    relay: Relay
    caller: Caller
    project_id: str
    address: str

    def offered(self) -> dict[str, McpTool]:
        asking = (
            "Answers a question from this site's content, with citations, or says that it cannot. "
            "If it is not sure, the passages in `suggestions` may hold the answer."
        )
        tools = {"ask": McpTool(asking, _ASK, self._ask)}
        if is_manager(self.caller):  # These give whole passages, which a visitor never gets.
            tools["search"] = McpTool("Finds passages, the best first.", _SEARCH, self._search)
            tools["fetch"] = McpTool("Reads a document's text.", _FETCH, self._fetch)
        return tools

    def counting_call(self) -> AbstractAsyncContextManager[None]:
        if isinstance(self.caller, KeyCaller):
            return self.rate_limits.counting_call(self.caller, self.address)
        return nullcontext()

    async def _ask(self, question: str) -> Json:
        checked = checked_question("question", question)
        exchange = await self.relay.admit(self.project_id, self.address, checked)
        answer, ending = await self.relay.whole_reply(exchange)
        return {"answer": answer, **relaying.reply_details(exchange, ending)}

    async def _search(self, query: str, limit: float = DEFAULT_HITS) -> Json:
        question = await asyncio.to_thread(self._question, checked_question("query", query))
        verdict = await self.pipeline.search(question, Trace())
        results = [
            {"id": it.document_id, "title": it.title, "url": it.url, "text": it.content}
            for it in list(verdict.hits)[: int(limit)]
        ]
        return {"results": results, "answerable": verdict.is_answerable}

    async def _fetch(self, id: str, offset: float = 0) -> Json:
        return await asyncio.to_thread(self._read, id, int(offset))

    def _question(self, query: str) -> Question:
        with self.database.read() as session:
            project = find_project(session, self.caller, self.project_id)
            return question_for(session, self.projects, project, query, (), ())

    def _read(self, document_id: str, offset: int) -> Json:
        with self.database.read() as session:
            document = documents.find(session, self.caller, document_id)
            if document.project_id != self.project_id or not document.may_answer:
                raise NotFoundError("The document is disabled, or in another project.")
            whole = "\n\n".join(_with_headings(documents.chunks_of(session, document)))
        end = offset + FETCHED_CHARACTERS
        return {
            "id": document.id,
            "title": document.title,
            "url": document.url,
            "text": whole[offset:end],
            "next_offset": end if end < len(whole) else None,
        }


def _with_headings(chunks: Sequence[Chunk]) -> Iterator[str]:
    shown: Sequence[str] = ()
    for chunk in chunks:
        for level, heading in enumerate(chunk.headings, 1):
            if list(shown[:level]) != chunk.headings[:level]:
                yield f"{'#' * level} {heading}"
        shown = chunk.headings
        yield chunk.content
