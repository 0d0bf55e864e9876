"""Imports and exports checks as CSV. A cell has one line for each phrase or earlier question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sqlmodel import Session

from citewell.checks import csv_table, definitions
from citewell.checks.definitions import EDITABLE_FIELDS
from citewell.conversations import spreadsheet
from citewell.errors import InvalidArgumentError
from citewell.store.tables import Check

HEADER = csv_table.header_of(EDITABLE_FIELDS)


def row_of(check: Check) -> str:
    refusal = csv_table.yes_or_no(check.expect_refusal)
    earlier, phrases = "\n".join(check.earlier_questions), "\n".join(check.expected_phrases)
    return spreadsheet.as_csv(
        [[check.question, earlier, check.expected_document, phrases, refusal]]
    )


def read(project_id: str, data: bytes) -> list[Check]:
    checks: list[Check] = []
    row_numbers: dict[str, int] = {}
    for number, cells in csv_table.rows_of(data, EDITABLE_FIELDS):
        with csv_table.in_row(number):
            check = definitions.build(project_id, _fields(cells))
        if (first := row_numbers.setdefault(check.question_digest, number)) != number:
            raise InvalidArgumentError(
                f"Rows {first:,} and {number:,} ask the same question. Make them one, with each "
                "phrase on a line of its own."
            )
        checks.append(check)
        definitions.check_count(len(checks))
    if not checks:
        raise InvalidArgumentError("The file has no checks below its header.")
    return checks


def store(
    session: Session, project_id: str, drafts: Sequence[Check], *, replace: bool
) -> Counter[str]:
    """Saves the drafts, and counts the checks created, updated, unchanged and deleted."""
    others = {check.question_digest: check for check in definitions.of_project(session, project_id)}
    counts = Counter[str]()
    for draft in drafts:
        if twin := others.pop(draft.question_digest, None):
            counts["updated" if definitions.redefine(session, twin, draft) else "unchanged"] += 1
        else:
            session.add(draft)
            counts["created"] += 1
    if replace:
        counts["deleted"] = len(others)
        for check in others.values():
            session.delete(check)
    elif counts["created"]:
        definitions.check_count(len(drafts) + len(others))
    return counts


def _fields(cells: Mapping[str, str]) -> dict[str, Any]:
    lists = {name: cells[name].split("\n") for name in ("earlier_questions", "expected_phrases")}
    return {**cells, **lists, "expect_refusal": csv_table.is_yes(cells, "expect_refusal")}
