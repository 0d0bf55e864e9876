"""Reads an evaluation set: a folder with `corpus.jsonl` and `questions.jsonl`, gzipped or not."""

import gzip
import json
import zlib
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from citewell.errors import StartupError
from citewell.validation import first_problem


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("It is empty")
    return text


def folded(value: object) -> str:
    return str(value).strip().lower()


def as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


NonBlank = Annotated[str, AfterValidator(_not_blank)]
Trimmed = Annotated[str, AfterValidator(str.strip)]
Id = Annotated[NonBlank, AfterValidator(str.strip)]


class Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    id: Id


class EvalPage(Row):
    title: Trimmed = ""  # As the server stores it.
    text: NonBlank

    @property
    def file_name(self) -> str:
        """Returns the file name to upload it under, or an empty string to add it as text."""
        return ""


class EvalTurn(BaseModel):
    role: Annotated[Literal["user", "assistant"], BeforeValidator(folded)]
    text: str


class EvalQuestion(Row):
    question: NonBlank
    history: list[EvalTurn] = []
    gold: Annotated[list[Id], BeforeValidator(as_list)] = []
    answers: Annotated[list[str], BeforeValidator(as_list)] = []


@dataclass(frozen=True)
class EvaluationSet:
    name: str
    corpus: list[EvalPage]
    questions: list[EvalQuestion]


RowT = TypeVar("RowT", bound=Row)
QuestionT = TypeVar("QuestionT", bound=EvalQuestion)


def read_set(folder: Path) -> EvaluationSet:
    corpus = read_corpus(folder)
    questions = read_questions(folder, {page.id for page in corpus})
    return EvaluationSet(folder.resolve().name, corpus, questions)


def read_corpus(folder: Path) -> list[EvalPage]:
    return [page for _, page in read_rows(_find(folder, "corpus.jsonl"), EvalPage)]


def read_questions(folder: Path, page_ids: Container[str] | None = None) -> list[EvalQuestion]:
    return read_labelled(folder, EvalQuestion, page_ids)


def read_labelled(
    folder: Path, model: type[QuestionT], page_ids: Container[str] | None
) -> list[QuestionT]:
    """Reads the questions, and checks that their gold ids are among `page_ids`, if given."""
    questions = []
    for place, question in read_rows(_find(folder, "questions.jsonl"), model):
        for gold in question.gold:
            if page_ids is not None and gold not in page_ids:
                raise StartupError(f"{place}: the gold id {gold!r} is not in the corpus.")
        questions.append(question)
    return questions


def existing_file(folder: Path, name: str) -> Path | None:
    return next(filter(Path.is_file, (folder / name, folder / f"{name}.gz")), None)


def _find(folder: Path, name: str) -> Path:
    if path := existing_file(folder, name):
        return path
    raise StartupError(f"There is no {name} or {name}.gz in {folder}.")


def read_rows(path: Path, model: type[RowT]) -> Iterator[tuple[str, RowT]]:
    """Yields each row with its file and line. Raises if an id repeats or the file is empty."""
    first_lines: dict[str, int] = {}
    for number, line in enumerate(_lines(path), 1):
        place = f"{path}, line {number}"
        row = _parse(line, model, place)
        if row is None:
            continue
        if (first := first_lines.setdefault(row.id, number)) != number:
            raise StartupError(f"{place}: the id {row.id!r} is already used on line {first}.")
        yield place, row
    if not first_lines:
        raise StartupError(f"{path} is empty.")


def _lines(path: Path) -> list[bytes]:
    try:
        data = path.read_bytes()
        return (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines()
    except (OSError, EOFError, zlib.error) as error:
        raise StartupError(f"Cannot read {path}: {error}.") from None


def _parse(line: bytes, model: type[RowT], place: str) -> RowT | None:
    """Parses one line of JSON into a row, or returns None if the line is blank."""
    try:
        if not (text := line.decode("utf-8-sig")).strip():
            return None
        fields = json.loads(text)
        if not isinstance(fields, dict):
            raise StartupError(f"{place}: each line must be one JSON object, in braces.")
        json.dumps(fields, ensure_ascii=False).encode()  # What cannot be sent fails here.
        return model.model_validate({k.lower(): v for k, v in fields.items() if v is not None})
    except UnicodeDecodeError:
        raise StartupError(f"{place}: this is not UTF-8. Save the file as UTF-8.") from None
    except UnicodeEncodeError:
        raise StartupError(f"{place}: a \\u escape gives only half of a character.") from None
    except json.JSONDecodeError as error:
        raise StartupError(
            f"{place}: not JSON at column {error.colno}. {error.msg}. "
            "Each line must be one whole JSON object."
        ) from None
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        _, problem = first_problem(error)
        subject = f"`{field}` is not valid. " if field else ""
        raise StartupError(f"{place}: {subject}{problem}.") from None
