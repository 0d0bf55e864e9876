"""AdminService's methods on the review queue."""

from dataclasses import dataclass

from citewell.gaps import catalog as gaps
from citewell.gaps.grouper import GapGrouper
from citewell.review import catalog, details
from citewell.review.job import ReviewUpdater, waiting_count
from citewell.rpc import fields, transcripts
from citewell.rpc.calls import Call, Context, Servicer, reads, writes
from citewell.rpc.messages import enum, timestamp
from citewell.store.tables import ReviewItem, ReviewReason, ReviewStatus
from citewell.v1 import review_pb2 as pb
from citewell.v1.conversation_pb2 import Citation

# How many troubles and comments are read for each item.
LISTED = 50, 3
WHOLE = 500, 50


@dataclass
class ReviewMethods(Servicer):
    gap_grouper: GapGrouper
    review_updater: ReviewUpdater

    async def ListReviewItems(
        self, request: pb.ListReviewItemsRequest, context: Context
    ) -> pb.ListReviewItemsResponse:
        project = await self.reachable_project(request.project_id)
        await self.gap_grouper.wait_briefly(project.id)
        await self.review_updater.catch_up(project.id)
        return await self._list_items(request, context)

    async def GetReviewItem(
        self, request: pb.GetReviewItemRequest, context: Context
    ) -> pb.ReviewItem:
        await self.review_updater.catch_up(await self._project_of(request, context))
        return await self._get_item(request, context)

    @writes
    def DismissReviewItem(self, request: pb.DismissReviewItemRequest, call: Call) -> pb.ReviewItem:
        item = catalog.find(call.session, call.caller, request.review_item_id)
        catalog.dismiss(call.session, item)
        return _item(call, item, LISTED)

    @writes
    def ReopenReviewItem(self, request: pb.ReopenReviewItemRequest, call: Call) -> pb.ReviewItem:
        item = catalog.find(call.session, call.caller, request.review_item_id)
        catalog.reopen(call.session, item)
        return _item(call, item, LISTED)

    @reads
    def _project_of(self, request: pb.GetReviewItemRequest, call: Call) -> str:
        return catalog.find(call.session, call.caller, request.review_item_id).project_id

    @reads
    def _get_item(self, request: pb.GetReviewItemRequest, call: Call) -> pb.ReviewItem:
        return _item(call, catalog.find(call.session, call.caller, request.review_item_id), WHOLE)

    @reads
    def _list_items(
        self, request: pb.ListReviewItemsRequest, call: Call
    ) -> pb.ListReviewItemsResponse:
        session, project_id = call.session, call.project(request.project_id).id
        status = fields.choice("status", pb.ReviewStatus, ReviewStatus, request.status)
        page = catalog.list_page(session, project_id, status or ReviewStatus.OPEN, request)
        items = (_item(call, item, LISTED) for item in page.items)
        return pb.ListReviewItemsResponse(
            # An item whose conversations were just deleted is empty until the job removes it.
            items=(item for item in items if item.wordings),
            next_page_token=page.next_page_token,
            open_count=catalog.open_count(session, project_id),
            ungrouped_count=waiting_count(session, project_id)
            + gaps.ungrouped_count(session, project_id),
        )


def _item(call: Call, row: ReviewItem, limits: tuple[int, int]) -> pb.ReviewItem:
    found = details.of(call.session, row, *limits)
    return pb.ReviewItem(
        id=row.id,
        project_id=row.project_id,
        question=found.wordings[0].text if found.wordings else "",
        status=enum(pb.ReviewStatus, row.status),
        visitor_count=row.visitor_count,
        reasons=_reasons(row),
        wordings=(
            pb.ReviewWording(
                question=one.text,
                conversation_id=one.conversation_id,
                message_id=one.message_id,
                earlier_question=found.earlier_questions.get(one.message_id, ""),
            )
            for one in found.wordings
        ),
        reply=transcripts.message_for_manager(found.reply, {}) if found.reply else None,
        conversation_id=found.reply.conversation_id if found.reply else "",
        comments=(
            pb.ReviewComment(text=one.comment, conversation_id=one.conversation_id)
            for one in found.commented
        ),
        suggested_fix=_fix(found.suggested_fix) if found.suggested_fix else None,
        gap_id=row.gap_id or "",
        last_trouble_time=timestamp(row.last_trouble_at),
    )


def _reasons(row: ReviewItem) -> list[pb.ReviewReasonCount]:
    counts = [
        pb.ReviewReasonCount(reason=enum(pb.ReviewReason, reason), visitor_count=count)
        for reason in ReviewReason
        if (count := row.reason_counts.get(reason.name))
    ]
    return sorted(counts, key=lambda one: -one.visitor_count)


def _fix(fix: details.SuggestedFix) -> pb.SuggestedFix:
    passage = Citation(
        number=1,
        document_id=fix.document.id,
        title=fix.document.title,
        url=fix.document.url,
        quote=fix.chunk.content,
        page=fix.chunk.page,
        headings=fix.chunk.headings,
        chunk_id=fix.chunk.id,
    )
    return pb.SuggestedFix(passage=passage, visitor_count=fix.visitor_count)
