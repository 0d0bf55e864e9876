"""AdminService's methods on curated answers."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass

from google.api.httpbody_pb2 import HttpBody
from google.protobuf.empty_pb2 import Empty
from sqlmodel import Session

from citewell.accounts.projects import Projects
from citewell.accounts.receipts import Receipts
from citewell.answer.curated.finder import CuratedFinder
from citewell.answer.curated.passages import FollowedPassage
from citewell.answer.questions import question_for
from citewell.answer.values import Question
from citewell.conversations import lookup
from citewell.curated import catalog, csv_file, recent, wordings
from citewell.curated.editing import EDITABLE_FIELDS, CuratedEditor
from citewell.errors import NotFoundError
from citewell.rpc import etags, fields
from citewell.rpc.calls import Call, Context, Servicer, reads, writes
from citewell.rpc.downloads import csv_download
from citewell.rpc.idempotency import first_reply
from citewell.rpc.ingest.uploads import ReceivedUpload
from citewell.rpc.messages import enum, timestamp
from citewell.store.tables import Conversation, CuratedAnswer, CuratedKind, Message
from citewell.v1 import curated_answer_pb2 as pb
from citewell.v1.conversation_pb2 import Outcome


@dataclass
class CuratedAnswerMethods(Servicer):
    curated_editor: CuratedEditor
    curated_finder: CuratedFinder
    projects: Projects
    receipts: Receipts

    @writes
    def CreateCuratedAnswer(
        self, request: pb.CreateCuratedAnswerRequest, call: Call
    ) -> pb.CuratedAnswer:
        def create() -> pb.CuratedAnswer:
            project = call.project(request.project_id)
            given = fields.given(request.curated_answer, call.context, EDITABLE_FIELDS)
            corrected = _corrected(call, project.id, request.message_id)
            answer = self.curated_editor.create(call.session, project.id, given, corrected)
            return pb.CuratedAnswer(id=answer.id)

        # The receipt keeps only the id, since a wording may be a visitor's words.
        created = first_reply(self.receipts, call, request, pb.CuratedAnswer, create)
        return _answer(call.session, catalog.find(call.session, call.caller, created.id))

    @reads
    def GetCuratedAnswer(self, request: pb.GetCuratedAnswerRequest, call: Call) -> pb.CuratedAnswer:
        answer = catalog.find(call.session, call.caller, request.curated_answer_id)
        return _answer(call.session, answer)

    @reads
    def ListCuratedAnswers(
        self, request: pb.ListCuratedAnswersRequest, call: Call
    ) -> pb.ListCuratedAnswersResponse:
        session, project = call.session, call.project(request.project_id)
        flagged = catalog.flagged_ids(session, project.id)
        among = flagged if request.flagged else None
        page = catalog.list_page(session, project.id, request.query, among, request)
        questions = wordings.of_answers(session, [row.id for row in page.items])
        return pb.ListCuratedAnswersResponse(
            items=(_with_questions(session, row, questions[row.id]) for row in page.items),
            next_page_token=page.next_page_token,
            flagged_count=len(flagged),
        )

    @writes
    def UpdateCuratedAnswer(
        self, request: pb.UpdateCuratedAnswerRequest, call: Call
    ) -> pb.CuratedAnswer:
        session, sent = call.session, request.curated_answer
        answer = catalog.find(session, call.caller, request.curated_answer_id)
        etags.check(sent.etag, etags.of(answer, wordings.of_answer(session, answer)))
        changes = fields.changes(sent, request.update_mask, call.context, EDITABLE_FIELDS)
        corrected = _corrected(call, answer.project_id, request.message_id)
        self.curated_editor.update(session, answer, changes, corrected)
        return _answer(session, answer)

    @writes
    def DeleteCuratedAnswer(self, request: pb.DeleteCuratedAnswerRequest, call: Call) -> Empty:
        answer = catalog.find(call.session, call.caller, request.curated_answer_id)
        self.curated_editor.delete(call.session, answer)
        return Empty()

    async def PreviewCuratedAnswer(
        self, request: pb.PreviewCuratedAnswerRequest, context: Context
    ) -> pb.CuratedAnswerPreview:
        question, tried = await self._recent_questions(request, context)
        wanted = wordings.checked(request.questions)

        def taken() -> list[recent.RecentExchange]:
            index = self.curated_finder.indexes.of(question.project_id, question.content_version)
            draft = index.draft(request.curated_answer_id or "new", wanted, request.text)
            return recent.taken_by(self.curated_finder, question, draft, list(tried))

        return pb.CuratedAnswerPreview(
            taken_questions=(
                pb.TakenQuestion(
                    question=one.question,
                    count=tried[one],
                    conversation_id=one.conversation_id,
                    outcome=enum(Outcome, one.outcome),
                )
                for one in sorted(await asyncio.to_thread(taken), key=lambda one: -tried[one])
            ),
            tried_count=len(tried),
        )

    async def ImportCuratedAnswers(
        self, request: pb.ImportCuratedAnswersRequest, context: Context
    ) -> pb.ImportCuratedAnswersResponse:
        project = await self.reachable_project(request.project_id)
        upload = ReceivedUpload(request.file.content_type, request.file.data)
        rows = await asyncio.to_thread(lambda: csv_file.read(upload.data()))
        counts = await self._import_answers((project.id, rows), context)
        await asyncio.to_thread(self.curated_finder.indexes.prepare, project.id)
        return counts

    async def ExportCuratedAnswers(
        self, request: pb.ExportCuratedAnswersRequest, context: Context
    ) -> AsyncGenerator[HttpBody, None]:
        rows = await self._exported_answers(request, context)
        for part in await csv_download(context, "curated-answers.csv", [csv_file.HEADER, *rows]):
            yield part

    @reads
    def _recent_questions(
        self, request: pb.PreviewCuratedAnswerRequest, call: Call
    ) -> tuple[Question, dict[recent.RecentExchange, int]]:
        project = call.project(request.project_id)
        if request.curated_answer_id:
            catalog.find(call.session, call.caller, request.curated_answer_id)
        question = question_for(call.session, self.projects, project, "", [], [])
        return question, recent.most_recent(recent.recent_exchanges(call.session, project.id))

    @writes
    def _import_answers(
        self, parsed: tuple[str, list[csv_file.AnswerRow]], call: Call
    ) -> pb.ImportCuratedAnswersResponse:
        project_id, rows = parsed
        project = call.project(project_id)
        counts = csv_file.store(call.session, self.curated_editor, project.id, rows)
        return pb.ImportCuratedAnswersResponse(**{f"{k}_count": n for k, n in counts.items()})

    @reads
    def _exported_answers(self, request: pb.ExportCuratedAnswersRequest, call: Call) -> list[str]:
        return list(csv_file.rows_of(call.session, call.project(request.project_id).id))


def _corrected(call: Call, project_id: str, message_id: str) -> Message | None:
    if not message_id:
        return None
    reply = lookup.find_reply(call.session, call.caller, message_id)
    if call.session.get_one(Conversation, reply.conversation_id).project_id != project_id:
        raise NotFoundError("This project has no such reply.")
    return reply


def _answer(session: Session, row: CuratedAnswer) -> pb.CuratedAnswer:
    return _with_questions(session, row, wordings.of_answer(session, row))


def _with_questions(
    session: Session, row: CuratedAnswer, questions: Sequence[str]
) -> pb.CuratedAnswer:
    passage = catalog.passage_of(session, row)
    flag = catalog.flag_of(row, passage, has_wording=bool(questions))
    return pb.CuratedAnswer(
        id=row.id,
        project_id=row.project_id,
        questions=questions,
        text="" if passage else row.text,
        passage=_passage(row, passage) if passage else None,
        no_answer=row.kind is CuratedKind.NO_ANSWER,
        enabled=row.enabled,
        flag=enum(pb.CuratedAnswerFlag, flag),
        document_id=row.document_id or "",
        reply_count=row.reply_count,
        create_time=timestamp(row.created_at),
        update_time=timestamp(row.updated_at),
        etag=etags.of(row, questions),
    )


def _passage(row: CuratedAnswer, followed: FollowedPassage) -> pb.CuratedPassage:
    passage = pb.CuratedPassage(headings=row.passage_headings, chosen_text=row.text)
    if document := followed.document:
        passage.document_id, passage.title, passage.url = document.id, document.title, document.url
    if chunk := followed.chunk:
        passage.chunk_id, passage.text = chunk.id, chunk.content
    return passage
