"""How fast a backlog of refused questions is grouped into gaps.

The questions are the different ones in `gap_pairs`, and then the same with a place added, so that
none is a mere repeat and most have a near neighbour. The job's steps run without their rests.
"""

import argparse
import contextlib
import random
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import Session, func, select

from bench import gaps
from bench.measure import print_table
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


def refuse(session: Session, texts: list[str]) -> str:
    """Stores the questions as refused by a new project, and returns its id."""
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
    session.add_all(
        RefusedQuestion(
            project_id=project.id,
            conversation_id=conversation.id,
            message_id="",
            text=text,
            digest=digest(text),
            declined_by_model=False,
            content_version=0,
        )
        for text in texts
    )
    return project.id


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=5_000)
    texts = questions(parser.parse_args().questions)
    with (
        TemporaryDirectory() as folder,
        contextlib.closing(SqliteDatabase(Path(folder, "gaps.db"))) as database,
        gaps.local_library() as library,
    ):
        migrate(database)
        with database.write() as session:
            project_id = refuse(session, texts)
        grouper = GapGrouper(database, library, is_expected=lambda _: True)
        began, worked = time.monotonic(), time.process_time()
        while grouper.group_some(project_id):
            pass
        seconds = time.process_time() - worked, time.monotonic() - began
        with database.read() as session:
            made = session.exec(select(func.count()).select_from(KnowledgeGap)).one()
    header = ["Questions", "Gaps", "Processor seconds", "Seconds"]
    print_table(header, [[f"{figure:,.0f}" for figure in (len(texts), made, *seconds)]])


if __name__ == "__main__":
    main()
