"""From citations to results: draft them, get their pictures, and choose the cards."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from citewell.embeds.gallery import Gallery, WebPicture, picture_fields
from citewell.embeds.knowledge.passages import passage_of
from citewell.embeds.knowledge.sources import read_cited
from citewell.embeds.knowledge.structures import structures
from citewell.embeds.knowledge.things import things
from citewell.embeds.knowledge.topic import Topic
from citewell.embeds.knowledge.values import Bearing, CitedAnswer, Draft
from citewell.embeds.results import EmbedType, Result, SkillCall
from citewell.ingest.parsers.document import Picture
from citewell.settings import Settings
from citewell.store.database import Database
from citewell.threads import on_thread_of

MAX_RESULTS = 20
MAX_CARDS = 3
MAX_PICTURES = 6


class Knowledge:
    def __init__(self, database: Database, gallery: Gallery, settings: Settings) -> None:
        self._database = database
        self._gallery = gallery
        self._public_url = settings.public_url

    def search(self, cited: CitedAnswer) -> SkillCall:
        return _Call(self, cited)

    async def results(self, cited: CitedAnswer) -> list[Result]:
        """The cards come first, the most helpful at their head."""
        drafts = await on_thread_of(cited.project_id, self._drafts, cited)
        pictured = [draft.picture for draft in drafts if draft.picture]
        wanted = [one for one in pictured if cited.may_fetch or not isinstance(one, WebPicture)]
        wanted = wanted[:MAX_PICTURES]
        made = await asyncio.gather(*(self._gallery.picture(cited.project_id, w) for w in wanted))
        pictures: dict[object, Picture | None] = dict(zip(wanted, made, strict=True))
        finished = (_result(draft, pictures.get(draft.picture)) for draft in drafts)
        results = sorted(filter(None, finished), key=lambda result: not result.is_card)
        return results[:MAX_CARDS] + [replace(one, is_card=False) for one in results[MAX_CARDS:]]

    def _drafts(self, cited: CitedAnswer) -> list[Draft]:
        with self._database.read() as session:
            sources = [
                read_cited(session, cited.project_id, citation, self._public_url)
                for citation in cited.citations[:MAX_RESULTS]
            ]
        topic = Topic(cited.question, cited.answer, cited.language)
        pages = [(source.citation.document_id, source.citation.page) for source in sources]
        passages = [
            passage_of(source, is_first_on_its_page=pages.index(pages[place]) == place)
            for place, source in enumerate(sources)
        ]
        extras = [
            *structures(sources, cited.answer, topic),
            *(thing for source in sources for thing in things(source, topic)),
        ]
        return _by_bearing([*passages, *_distinct(extras)[: MAX_RESULTS - len(passages)]])


@dataclass(frozen=True)
class _Call:
    knowledge: Knowledge
    cited: CitedAnswer
    skill: str = "knowledge_search"

    @property
    def query(self) -> str:
        return self.cited.question

    async def run(self) -> Sequence[Result]:
        return await self.knowledge.results(self.cited)


def _by_bearing(drafts: Iterable[Draft]) -> list[Draft]:
    return sorted(drafts, key=lambda draft: -draft.bearing)


def _distinct(drafts: Iterable[Draft]) -> list[Draft]:
    kept: dict[object, Draft] = {}
    for draft in _by_bearing(drafts):
        kept.setdefault((draft.type, draft.identity), draft)
    return list(kept.values())


def _result(draft: Draft, picture: Picture | None) -> Result | None:
    preview = _filled(draft.preview)
    content = draft.content if isinstance(draft.content, str) else _filled(draft.content)
    is_card = draft.bearing > Bearing.NONE
    if picture:
        preview |= picture_fields(picture)
        return Result(draft.type, preview, content, picture.data, is_card)
    if draft.type is EmbedType.IMAGE:
        return None
    return Result(draft.type, preview, content, is_card=is_card and draft.type is not EmbedType.PDF)


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [])}
