"""AdminService's methods that make, read and change checks."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import asdict, dataclass, replace

from google.api.httpbody_pb2 import HttpBody
from google.protobuf.empty_pb2 import Empty

from citewell.accounts.projects import Projects
from citewell.accounts.receipts import Receipts
from citewell.answer.values import Ending
from citewell.checks import basis, csv_file, definitions, replies, threshold
from citewell.checks.runner import CheckRunner
from citewell.conversations import lookup
from citewell.rpc import etags, fields
from citewell.rpc.admin import check_messages
from citewell.rpc.calls import Call, Context, Servicer, reads, writes
from citewell.rpc.downloads import csv_download
from citewell.rpc.idempotency import idempotent
from citewell.rpc.ingest.uploads import ReceivedUpload
from citewell.store.tables import Check, CheckStatus, Rating
from citewell.v1 import check_pb2 as pb

_LISTED_CHARACTERS = 300


@dataclass
class CheckMethods(Servicer):
    check_runner: CheckRunner
    projects: Projects
    receipts: Receipts

    @writes
    @idempotent
    def CreateCheck(self, request: pb.CreateCheckRequest, call: Call) -> pb.Check:
        project = call.project(request.project_id)
        given = fields.given(request.check, call.context, definitions.EDITABLE_FIELDS)
        check = definitions.add(call.session, definitions.build(project.id, given))
        return self._check(call, check)

    @writes
    @idempotent
    def CreateCheckFromMessage(
        self, request: pb.CreateCheckFromMessageRequest, call: Call
    ) -> pb.Check:
        reply = lookup.find_reply(call.session, call.caller, request.message_id)
        given = {name: fields.value_of(request, name) for name in replies.EXPECTATIONS}
        return self._check(call, replies.make_check(call.session, reply, given))

    @reads
    def ProposeCheckFromMessage(
        self, request: pb.ProposeCheckFromMessageRequest, call: Call
    ) -> pb.CheckProposal:
        reply = lookup.find_reply(call.session, call.caller, request.message_id)
        draft = replies.draft_like(call.session, reply)
        proposal = check_messages.proposal(call.session, draft, reply.text)
        proposal.rated_down = reply.rating is Rating.DOWN
        return proposal

    async def ProposeCheck(
        self, request: pb.ProposeCheckRequest, context: Context
    ) -> pb.CheckProposal:
        project = await self.reachable_project(request.project_id)
        asked = {"question": request.question, "earlier_questions": request.earlier_questions}
        draft = definitions.build(project.id, asked)
        return await self._proposal((draft, *await self.check_runner.quote(draft)), context)

    @reads
    def GetCheck(self, request: pb.GetCheckRequest, call: Call) -> pb.Check:
        return self._check(call, definitions.find(call.session, call.caller, request.check_id))

    @reads
    def ListChecks(self, request: pb.ListChecksRequest, call: Call) -> pb.ListChecksResponse:
        project = call.project(request.project_id)
        status = fields.choice("status", pb.CheckStatus, CheckStatus, request.status)
        page = definitions.list_page(call.session, project, status, request)
        return pb.ListChecksResponse(
            items=check_messages.listed(self.check_runner, call.session, project.id, page.items),
            next_page_token=page.next_page_token,
        )

    @writes
    def UpdateCheck(self, request: pb.UpdateCheckRequest, call: Call) -> pb.Check:
        check = definitions.find(call.session, call.caller, request.check_id)
        etags.check(request.check.etag, etags.of(check))
        changes = fields.changes(
            request.check, request.update_mask, call.context, definitions.EDITABLE_FIELDS
        )
        draft = definitions.build(check.project_id, definitions.definition_of(check) | changes)
        definitions.redefine(call.session, check, draft)
        return self._check(call, check)

    @writes
    def DeleteCheck(self, request: pb.DeleteCheckRequest, call: Call) -> Empty:
        call.session.delete(definitions.find(call.session, call.caller, request.check_id))
        return Empty()

    @reads
    def GetCheckSummary(self, request: pb.GetCheckSummaryRequest, call: Call) -> pb.CheckSummary:
        project = call.project(request.project_id)
        current = self.check_runner.basis_of(call.session, project)
        return check_messages.summary(*basis.count(call.session, project.id, current))

    async def ImportChecks(
        self, request: pb.ImportChecksRequest, context: Context
    ) -> pb.ImportChecksResponse:
        project = await self.reachable_project(request.project_id)
        upload = ReceivedUpload(request.file.content_type, request.file.data)
        drafts = await asyncio.to_thread(lambda: csv_file.read(project.id, upload.data()))
        return await self._import_checks((request, drafts), context)

    async def ExportChecks(
        self, request: pb.ExportChecksRequest, context: Context
    ) -> AsyncGenerator[HttpBody, None]:
        rows = await self._exported_checks(request, context)
        for part in await csv_download(context, "checks.csv", [csv_file.HEADER, *rows]):
            yield part

    @reads
    def SuggestThreshold(
        self, request: pb.SuggestThresholdRequest, call: Call
    ) -> pb.ThresholdSuggestion:
        project = call.project(request.project_id)
        settings = self.projects.settings_of(project)
        labels = threshold.labels_of(call.session, project, settings)
        suggested = threshold.suggest(labels, settings.confidence_threshold)
        answerable = sum(label.answerable for label in labels)
        return pb.ThresholdSuggestion(
            current=_score(labels, settings.confidence_threshold),
            suggested=None if suggested is None else _score(labels, suggested),
            answerable_count=answerable,
            unanswerable_count=len(labels) - answerable,
            needed_count=threshold.NEEDED_OF_EACH_KIND,
            questions=(
                pb.LabelledQuestion(
                    **asdict(replace(one, question=one.question[:_LISTED_CHARACTERS]))
                )
                for one in labels
            ),
        )

    @reads
    def _proposal(self, quoted: tuple[Check, str, Ending], call: Call) -> pb.CheckProposal:
        draft, text, ending = quoted
        replies.expect_quotation(call.session, draft, text, ending)
        return check_messages.proposal(call.session, draft, text)

    @writes
    def _import_checks(
        self, parsed: tuple[pb.ImportChecksRequest, list[Check]], call: Call
    ) -> pb.ImportChecksResponse:
        request, drafts = parsed
        project = call.project(request.project_id)
        counts = csv_file.store(call.session, project.id, drafts, replace=request.replace)
        return pb.ImportChecksResponse(**{f"{name}_count": size for name, size in counts.items()})

    @reads
    def _exported_checks(self, request: pb.ExportChecksRequest, call: Call) -> list[str]:
        project = call.project(request.project_id)
        return [
            csv_file.row_of(check) for check in definitions.of_project(call.session, project.id)
        ]

    def _check(self, call: Call, check: Check) -> pb.Check:
        return check_messages.whole(self.check_runner, call.session, check)


def _score(labels: list[threshold.Label], value: float) -> pb.ThresholdScore:
    return pb.ThresholdScore(**asdict(threshold.score(labels, value)))
