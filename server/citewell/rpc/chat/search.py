"""ChatService's method that searches as a visitor types."""

from collections.abc import Sequence
from dataclasses import dataclass

from citewell.accounts.callers import KeyCaller, find_project
from citewell.accounts.projects import Projects
from citewell.conversations.visitors import Visitor, required_hash
from citewell.jobs.threads import on_thread_of
from citewell.rpc.calls import Callers, Context, Servicer, address
from citewell.store.tables import KeyType
from citewell.v1 import visitor_search_pb2 as pb
from citewell.visitor_search.finder import Hit, SectionFinder
from citewell.visitor_search.misses import Keystroke, MissRecorder
from citewell.visitor_search.snippets import Mark


@dataclass
class VisitorSearchMethods(Servicer):
    callers: Callers
    miss_recorder: MissRecorder
    projects: Projects
    section_finder: SectionFinder

    async def SearchSite(
        self, request: pb.SearchSiteRequest, context: Context
    ) -> pb.SearchSiteResponse:
        visitor = self.callers.visitor(context)
        caller = visitor.caller
        owner = caller.key.project_id if isinstance(caller, KeyCaller) else request.project_id
        keystroke = Keystroke(owner, visitor, address(context), request.query)
        # It is numbered on arrival, since searches may finish in another order.
        number = await self.miss_recorder.count(keystroke)
        hits, is_private = await on_thread_of(owner, self._search, request, visitor)
        is_from_site = isinstance(caller, KeyCaller) and caller.key.type is KeyType.PUBLISHABLE
        if is_from_site and not hits and not is_private:
            self.miss_recorder.record_if_last(keystroke, number)
        return pb.SearchSiteResponse(hits=map(_hit, hits))

    def _search(self, request: pb.SearchSiteRequest, visitor: Visitor) -> tuple[list[Hit], bool]:
        """Returns the hits, and whether the project is private."""
        with self.database.read() as session:
            project = find_project(session, visitor.caller, request.project_id)
            if visitor.token:
                required_hash(visitor.token)
            visitor.identities.subject_of(session, project.id, visitor.identity)
            settings, tag_ids = self.projects.settings_of(project), request.tag_ids
            hits = self.section_finder.find(session, project, settings, request.query, tag_ids)
        return hits, settings.privacy_mode == "private"


def _hit(hit: Hit) -> pb.SiteHit:
    return pb.SiteHit(
        document_id=hit.document_id,
        title=hit.title,
        url=hit.url,
        snippet=hit.snippet,
        heading=hit.heading,
        snippet_url=hit.snippet_url,
        title_marks=_ranges(hit.title_marks),
        heading_marks=_ranges(hit.heading_marks),
        snippet_marks=_ranges(hit.snippet_marks),
    )


def _ranges(marks: Sequence[Mark]) -> list[pb.TextRange]:
    return [pb.TextRange(start=start, end=end) for start, end in marks]
