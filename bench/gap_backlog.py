"""How fast a backlog of refused questions is grouped into gaps.

The questions are the different ones in `gap_pairs`, and then the same with a place added, so that
none is a mere repeat and most have a near neighbour. The job's steps run without their rests.
Only the last questions are timed. Each earlier one is stored as a gap of its own, the slowest case.
"""

import argparse
import contextlib
import random
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import Session

from bench import gaps
from bench.measure import print_table
from citewell.answer.matching.matcher import QuestionMatcher
from citewell.conversations.unanswered import digest
from citewell.gaps.grouper import GapGrouper
from citewell.settings import Provider
from citewell.store.schema import migrate
from citewell.store.sqlite import SqliteDatabase
from citewell.store.tables import (
    Conversation,
    KnowledgeGap,
    Organization,
    Project,
    RefusedQuestion,
)

ENDINGS = "", " in Leeds", " for a charity", " on my phone"


def questions(count: int) -> list[str]:
    pairs = gaps.read_pairs(gaps.TUNING)
    texts = [text for pair in pairs for text in (pair.first, pair.second)]
    varied = (text.rstrip("?") + ending for ending in ENDINGS for text in texts)
    chosen = list(islice({digest(text): text for text in varied}.values(), count))
    random.Random(count).shuffle(chosen)
    return chosen


def add_conversation(session: Session) -> Conversation:
    organization = Organization(name="Backlog")
    project = Project(
        organization_id=organization.id, name="Backlog", embedding_provider=Provider.LOCAL
    )
    conversation = Conversation(
        project_id=project.id, hashed_id="", visitor_hash="", title="", test=False
    )
    for row in organization, project, conversation:
        session.add(row)
        session.flush()
    return conversation


def refused(conversation: Conversation, text: str) -> RefusedQuestion:
    return RefusedQuestion(
        project_id=conversation.project_id,
        conversation_id=conversation.id,
        message_id="",
        text=text,
        digest=digest(text),
        declined_by_model=False,
        content_version=0,
    )


def fill(session: Session, matcher: QuestionMatcher, grouped: list[str], waiting: list[str]) -> str:
    """Stores the questions in a new project, and returns its id."""
    conversation = add_conversation(session)
    its_gaps = [
        KnowledgeGap(project_id=conversation.project_id, question=text, checked_version=0)
        for text in grouped
    ]
    session.add_all(its_gaps)
    session.flush()
    for gap, vector in zip(its_gaps, matcher.embed(grouped), strict=True):
        anchor = refused(conversation, gap.question)
        anchor.gap_id, anchor.is_anchor = gap.id, True
        anchor.vector, anchor.vector_model = vector.tobytes(), matcher.model
        session.add(anchor)
    session.add_all(refused(conversation, text) for text in waiting)
    return conversation.project_id


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=5_000)
    parser.add_argument("--timed", type=int, default=200, help="fewer than all the questions")
    options = parser.parse_args()
    texts, timed = questions(options.questions), options.timed
    with (
        TemporaryDirectory() as folder,
        contextlib.closing(SqliteDatabase(Path(folder, "gaps.db"))) as database,
        gaps.local_library() as library,
    ):
        migrate(database)
        matcher = QuestionMatcher(library, multilingual=False)
        matcher.inferred("Load the model", "before the timing")
        with database.write() as session:
            project_id = fill(session, matcher, texts[:-timed], texts[-timed:])
        grouper = GapGrouper(database, library, is_expected=lambda _: True)
        began, worked = time.monotonic(), time.process_time()
        while grouper.group_some(project_id):
            pass
        seconds = time.process_time() - worked, time.monotonic() - began
    header = ["Questions", "Timed", "Processor ms for one", "Elapsed ms for one"]
    each = (f"{1000 * total / timed:.0f}" for total in seconds)
    print_table(header, [[str(len(texts)), str(timed), *each]])


if __name__ == "__main__":
    main()
