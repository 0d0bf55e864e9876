"""AdminService's methods on knowledge gaps."""

from dataclasses import asdict, dataclass

from citewell.accounts.projects import Projects
from citewell.answer.questions import question_for
from citewell.answer.values import Question
from citewell.gaps import catalog, merges
from citewell.gaps.answers import Approval, GapAnswers
from citewell.gaps.grouper import GapGrouper
from citewell.ingest import watch
from citewell.rpc import etags, fields
from citewell.rpc.calls import Call, Context, Servicer, reads, writes
from citewell.rpc.messages import enum, timestamp
from citewell.store.tables import Document, GapStatus, KnowledgeGap
from citewell.v1 import knowledge_gap_pb2 as pb

LISTED_EXAMPLES = 3
EXAMPLES = 20


@dataclass
class GapMethods(Servicer):
    gap_answers: GapAnswers
    gap_grouper: GapGrouper
    projects: Projects

    async def ListKnowledgeGaps(
        self, request: pb.ListKnowledgeGapsRequest, context: Context
    ) -> pb.ListKnowledgeGapsResponse:
        project = await self.reachable_project(request.project_id)
        await self.gap_grouper.wait_briefly(project.id)
        return await self._list_gaps(request, context)

    @reads
    def GetKnowledgeGap(self, request: pb.GetKnowledgeGapRequest, call: Call) -> pb.KnowledgeGap:
        return _gap(call, catalog.find(call.session, call.caller, request.gap_id))

    @writes
    def MergeKnowledgeGaps(
        self, request: pb.MergeKnowledgeGapsRequest, call: Call
    ) -> pb.KnowledgeGap:
        gap = catalog.find(call.session, call.caller, request.gap_id)
        merges.merge(call.session, gap, request.other_gap_ids)
        return _gap(call, gap)

    @writes
    def UndoGapMerge(self, request: pb.UndoGapMergeRequest, call: Call) -> pb.KnowledgeGap:
        gap = catalog.find(call.session, call.caller, request.gap_id)
        return _gap(call, merges.undo(call.session, gap, request.other_gap_id))

    async def ListGapMergeSuggestions(
        self, request: pb.ListGapMergeSuggestionsRequest, context: Context
    ) -> pb.ListGapMergeSuggestionsResponse:
        project = await self.reachable_project(request.project_id)
        await self.gap_grouper.wait_briefly(project.id)
        return await self._list_suggestions(request, context)

    @reads
    def _list_suggestions(
        self, request: pb.ListGapMergeSuggestionsRequest, call: Call
    ) -> pb.ListGapMergeSuggestionsResponse:
        project = call.project(request.project_id)
        if request.gap_id:
            catalog.find(call.session, call.caller, request.gap_id)
        page = merges.suggestions(call.session, project.id, request.gap_id, request)
        items = (
            pb.GapMergeSuggestion(gap=_listed_gap(call, gap), other_gap=_listed_gap(call, other))
            for gap, other in page.items
        )
        return pb.ListGapMergeSuggestionsResponse(items=items, next_page_token=page.next_page_token)

    @writes
    def DeclineGapMerge(self, request: pb.DeclineGapMergeRequest, call: Call) -> pb.KnowledgeGap:
        gap = catalog.find(call.session, call.caller, request.gap_id)
        merges.decline(call.session, gap, request.other_gap_id)
        return _gap(call, gap)

    @writes
    def DismissKnowledgeGap(
        self, request: pb.DismissKnowledgeGapRequest, call: Call
    ) -> pb.KnowledgeGap:
        gap = catalog.find(call.session, call.caller, request.gap_id)
        gap.status, gap.resolving_document_id = GapStatus.DISMISSED, None
        return _gap(call, gap)

    @writes
    def ReopenKnowledgeGap(
        self, request: pb.ReopenKnowledgeGapRequest, call: Call
    ) -> pb.KnowledgeGap:
        gap = catalog.find(call.session, call.caller, request.gap_id)
        catalog.reopen(gap, call.project(gap.project_id).content_version)
        return _gap(call, gap)

    async def DraftGapAnswer(
        self, request: pb.DraftGapAnswerRequest, context: Context
    ) -> pb.GapDraft:
        question = await self._question_of(request.gap_id, context)
        return pb.GapDraft(**asdict(await self.gap_answers.draft(question)))

    async def ApproveGapAnswer(
        self, request: pb.ApproveGapAnswerRequest, context: Context
    ) -> pb.KnowledgeGap:
        gap, document = await self._approve(request, context)
        await watch.until_settled(self.database, document)
        return gap

    @reads
    def _list_gaps(
        self, request: pb.ListKnowledgeGapsRequest, call: Call
    ) -> pb.ListKnowledgeGapsResponse:
        status = fields.choice("status", pb.GapStatus, GapStatus, request.status) or GapStatus.OPEN
        page = catalog.list_page(call.session, call.project(request.project_id), status, request)
        return pb.ListKnowledgeGapsResponse(
            items=[_listed_gap(call, gap) for gap in page.items],
            next_page_token=page.next_page_token,
            ungrouped_count=catalog.ungrouped_count(call.session, request.project_id),
        )

    @reads
    def _question_of(self, gap_id: str, call: Call) -> Question:
        gap = catalog.find(call.session, call.caller, gap_id)
        project = call.project(gap.project_id)
        return question_for(call.session, self.projects, project, gap.question, [], [])

    @writes
    def _approve(
        self, request: pb.ApproveGapAnswerRequest, call: Call
    ) -> tuple[pb.KnowledgeGap, Document]:
        gap = catalog.find(call.session, call.caller, request.gap_id)
        etags.check(request.etag, etags.of(gap))
        approval = Approval(
            request.answer, request.question, request.title, request.left_out_questions
        )
        document = self.gap_answers.approve(call.session, gap, approval)
        return _gap(call, gap), document


def _gap(call: Call, row: KnowledgeGap) -> pb.KnowledgeGap:
    gap = _listed_gap(call, row, EXAMPLES)
    for merged, question, count in merges.undoable(call.session, row):
        gap.merged_gaps.add(
            id=merged.id,
            question=question,
            occurrence_count=count,
            merge_time=timestamp(merged.merged_at),
        )
    return gap


def _listed_gap(
    call: Call, row: KnowledgeGap, most_examples: int = LISTED_EXAMPLES
) -> pb.KnowledgeGap:
    return pb.KnowledgeGap(
        id=row.id,
        project_id=row.project_id,
        question=row.question,
        status=enum(pb.GapStatus, row.status),
        conversation_count=row.conversation_count,
        occurrence_count=row.occurrence_count,
        examples=(
            pb.GapExample(
                question=one.text, conversation_id=one.conversation_id, message_id=one.message_id
            )
            for one in catalog.examples(call.session, row, most_examples)
        ),
        document_id=row.resolving_document_id or row.answer_document_id or "",
        answer=row.answer,
        curated_answer_id=row.curated_answer_id,
        published_question=row.published_question,
        create_time=timestamp(row.created_at),
        last_asked_time=timestamp(row.last_asked_at),
        etag=etags.of(row),
    )
