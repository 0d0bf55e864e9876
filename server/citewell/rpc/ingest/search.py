"""IngestService's search."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, starmap

from citewell.accounts.projects import Projects
from citewell.answer.passages import Passage
from citewell.answer.pipeline import Pipeline
from citewell.answer.questions import checked_question, question_for
from citewell.answer.trace import Trace
from citewell.answer.values import Question
from citewell.chat import records
from citewell.errors import InvalidArgumentError
from citewell.models.base import ChatTurn
from citewell.rpc import messages
from citewell.rpc.calls import Call, Context, Servicer, reads, writes
from citewell.v1 import conversation_pb2
from citewell.v1 import ingest_service_pb2 as pb

DEFAULT_HITS = 10
MAX_HITS = 50
MAX_HISTORY = 200
MAX_TURN_LENGTH = 100_000


@dataclass
class SearchMethods(Servicer):
    pipeline: Pipeline
    projects: Projects

    async def Search(self, request: pb.SearchRequest, context: Context) -> pb.SearchResponse:
        question, trace = await self._question(request, context), Trace()
        verdict = await self.pipeline.search(question, trace)
        if trace.usage:
            await self._count_tokens((question, trace), context)
        return pb.SearchResponse(
            hits=starmap(_hit, islice(verdict.hits.items(), request.limit or DEFAULT_HITS)),
            confidence=verdict.confidence,
            answerable=verdict.is_answerable,
            on_subject=verdict.is_on_subject,
            trace=messages.trace(trace.as_dict()) if request.include_trace else None,
        )

    @reads
    def _question(self, request: pb.SearchRequest, call: Call) -> Question:
        project = call.project(request.project_id)
        if not 0 <= request.limit <= MAX_HITS:
            raise InvalidArgumentError(f"limit must be from 1 to {MAX_HITS}.")
        query, history = checked_question("query", request.query), _history(request.history)
        return question_for(call.session, self.projects, project, query, history, request.tag_ids)

    @writes
    def _count_tokens(self, search: tuple[Question, Trace], call: Call) -> None:
        records.count_tokens(call.session, *search)


def _history(turns: Sequence[pb.Turn]) -> list[ChatTurn]:
    if len(turns) > MAX_HISTORY:
        raise InvalidArgumentError(f"history may hold at most {MAX_HISTORY} messages.")
    if any(
        turn.role not in (conversation_pb2.ROLE_USER, conversation_pb2.ROLE_ASSISTANT)
        for turn in turns
    ):
        raise InvalidArgumentError("Each role in history must be ROLE_USER or ROLE_ASSISTANT.")
    if any(len(turn.text) > MAX_TURN_LENGTH for turn in turns):
        raise InvalidArgumentError(f"A text in history may have {MAX_TURN_LENGTH:,} characters.")
    return [
        ChatTurn("user" if turn.role == conversation_pb2.ROLE_USER else "assistant", turn.text)
        for turn in turns
    ]


def _hit(passage: Passage, score: float) -> pb.SearchHit:
    return pb.SearchHit(
        document_id=passage.document_id,
        title=passage.title,
        url=passage.url,
        text=passage.content,
        score=score,
        chunk_id=passage.chunk_id,
        headings=passage.headings,
        page=passage.page,
        curated_answer_id=passage.curated_answer_id,
    )
