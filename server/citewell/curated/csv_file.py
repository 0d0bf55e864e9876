"""Imports and exports curated answers as CSV. A question's cell has one line for each wording."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import true
from sqlmodel import Session

from citewell.checks import csv_table
from citewell.conversations import spreadsheet
from citewell.curated import catalog, wordings
from citewell.curated.editing import CuratedEditor, set_reply
from citewell.errors import InvalidArgumentError, NotFoundError, TooLargeError
from citewell.ingest import names
from citewell.ingest.documents import chunks_of
from citewell.store.content_version import clear_answer_cache
from citewell.store.stale_reviews import note_curated_answers
from citewell.store.tables import CuratedAnswer, CuratedKind

COLUMNS = "question", "answer", "document", "no_answer", "disabled"
HEADER = csv_table.header_of(COLUMNS)
MAX_ROWS = 2_000


@dataclass(frozen=True)
class AnswerRow:
    number: int
    questions: Mapping[str, str]  # By their digests.
    text: str
    document: str  # If it names one, `text` is a passage of it.
    no_answer: bool
    enabled: bool


def rows_of(session: Session, project_id: str) -> Iterator[str]:
    stored = wordings.of_project(session, project_id)
    for answer in catalog.of_project(session, project_id):
        if questions := stored[answer.id].values():
            flags = answer.kind is CuratedKind.NO_ANSWER, not answer.enabled
            cells = "\n".join(questions), answer.text, _document_name(answer)
            yield spreadsheet.as_csv([[*cells, *map(csv_table.yes_or_no, flags)]])


def read(data: bytes) -> list[AnswerRow]:
    rows: list[AnswerRow] = []
    row_numbers: dict[str, int] = {}
    for number, cells in csv_table.rows_of(data, COLUMNS):
        with csv_table.in_row(number):
            rows.append(_row(number, cells))
        for key, text in rows[-1].questions.items():
            if (first := row_numbers.setdefault(key, number)) != number:
                raise InvalidArgumentError(f"Rows {first:,} and {number:,} both ask “{text}”.")
        if len(rows) > MAX_ROWS:
            raise TooLargeError(f"A file may have {MAX_ROWS:,} answers. Split it.")
    if not rows:
        raise InvalidArgumentError("The file has no answers below its header.")
    return rows


def store(
    session: Session, editor: CuratedEditor, project_id: str, rows: Sequence[AnswerRow]
) -> Counter[str]:
    """Saves the rows, and counts the answers created, updated and unchanged.

    Visitors wait for this transaction, so a new or unchanged row has no query of its own.
    """
    note_curated_answers(session, project_id, true())  # For the wordings that they may lose.
    stored = wordings.of_project(session, project_id)
    answers = catalog.of_project(session, project_id)
    holders = {key: answer for answer in answers for key in stored[answer.id]}
    counts, new_rows = Counter[str](), []
    for row in rows:
        answer = next((holders[key] for key in row.questions if key in holders), None)
        if answer is None:
            new_rows.append(row)
            continue
        with csv_table.in_row(row.number):
            if changes := _changes(session, answer, stored[answer.id], row):
                editor.apply(session, answer, changes)
        counts["updated" if changes else "unchanged"] += 1
        for key in stored[answer.id]:  # Another row may have those that it has given up.
            holders.pop(key, None)
    _create(session, project_id, new_rows)
    note_curated_answers(session, project_id, true())
    clear_answer_cache(session, project_id)
    return counts + Counter(created=len(new_rows))


def _row(number: int, cells: Mapping[str, str]) -> AnswerRow:
    if not cells["question"]:
        raise InvalidArgumentError("It has no question.")
    no_answer = csv_table.is_yes(cells, "no_answer")
    if no_answer == bool(cells["answer"]):
        raise InvalidArgumentError("Give it either an answer, or yes in the column no_answer.")
    questions = wordings.checked(cells["question"].split("\n"))
    enabled = not csv_table.is_yes(cells, "disabled")
    return AnswerRow(number, questions, cells["answer"], cells["document"], no_answer, enabled)


def _changes(
    session: Session, answer: CuratedAnswer, questions: Mapping[str, str], row: AnswerRow
) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if questions != row.questions:
        changes["questions"] = list(row.questions.values())
    if answer.enabled != row.enabled:
        changes["enabled"] = row.enabled
    if (answer.text, _document_name(answer)) != (row.text, row.document):
        changes |= _reply(session, answer.project_id, row)
    return changes


def _create(session: Session, project_id: str, rows: Sequence[AnswerRow]) -> None:
    questions = {}
    for row in rows:
        answer = CuratedAnswer(project_id=project_id, enabled=row.enabled)
        with csv_table.in_row(row.number):
            set_reply(session, answer, _reply(session, project_id, row))
        session.add(answer)
        questions[answer.id] = row.questions
    session.flush()
    wordings.add(session, project_id, questions)


def _reply(session: Session, project_id: str, row: AnswerRow) -> dict[str, Any]:
    if row.no_answer or not row.document:
        return {"text": row.text, "no_answer": row.no_answer}
    document = names.resolve(session, project_id, [row.document]).get(row.document)
    if document is None:
        raise NotFoundError(f"No document has the file name, address or title “{row.document}”.")
    for chunk in chunks_of(session, document):
        if chunk.content.split() == row.text.split():
            return {"passage": {"document_id": document.id, "chunk_id": chunk.id}}
    raise NotFoundError(
        f"“{document.title}” has no such passage. Empty the document's cell to keep the answer as "
        "your own text."
    )


def _document_name(answer: CuratedAnswer) -> str:
    return answer.passage_document_name if answer.kind is CuratedKind.PASSAGE else ""
