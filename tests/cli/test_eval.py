"""`citewell eval`."""

import gzip
import json
from functools import partial

import pytest

from citewell.cli.evaluation.metrics import (
    EvalKind,
    SearchFigures,
    SearchScore,
    gold_ranks,
    ndcg,
    summarize,
)
from citewell.cli.evaluation.run import read_off_topic, sample_of
from citewell.cli.evaluation.sets import read_questions, read_set
from citewell.errors import StartupError
from tests.support import evaluation, shop
from tests.support.evaluation import jsonl, run_eval

MATCHA = "Matcha keeps for nine months."
CORPUS = [
    {"id": "refunds", "title": " Refund policy ", "text": shop.REFUNDS},
    {"id": "shipping", "text": shop.SHIPPING},
    {"id": 1, "text": MATCHA},
    {"id": 2, "text": MATCHA},
    {"id": 3, "title": "Matcha", "text": MATCHA},
]
QUESTIONS = [
    {"id": "refund", "question": shop.REFUND_QUESTION, "gold": ["refunds"]},
    {
        "id": "matcha",
        "question": "How long does matcha keep?",
        "history": [{"role": "user", "text": "Do you sell matcha?"}],
        "gold": [1, 2, 3],
    },
    {"id": "unanswerable", "question": shop.OFF_TOPIC_QUESTION},
]


def write_set(folder, corpus=CORPUS, questions=QUESTIONS):
    return evaluation.write_set(folder, corpus, questions)


@pytest.fixture
def evaluate(project, tmp_path):
    return partial(run_eval, project, cwd=tmp_path)


def test_a_set_is_scored_and_uploaded_only_once(evaluate, project, tmp_path):
    folder = write_set(tmp_path / "shop")
    foreign = [{"id": "far", "question": shop.OFF_TOPIC_QUESTION, "gold": ["elsewhere"]}]
    first = evaluate(folder, "--json", "--off-topic", write_set(tmp_path / "far", [], foreign))
    assert first.returncode == 0, first.stderr
    result = json.loads(first.stdout)
    assert [result[name] for name in ("ndcg_at_10", "kept", "answered_or_offered")] == [1, 1, 1]
    assert [result[name] for name in ("near_refused", "off_topic_refused")] == [1, 1]
    assert [(one["id"], one["kind"], one["ndcg"]) for one in result["questions"]] == [
        ("refund", "answerable", 1),
        ("matcha", "answerable", 1),
        ("unanswerable", "near_miss", None),
        ("far", "off_topic", None),
    ]
    documents = project.list("documents")
    assert len(documents) == len(CORPUS)

    second = evaluate(folder)
    assert ["nDCG@10", "1.000", "2"] in map(str.split, second.stdout.splitlines())
    assert "other document" not in second.stderr
    assert project.list("documents") == documents


def test_other_documents_stay_and_count_as_wrong(evaluate, project, tmp_path):
    project.add_text("Matcha", MATCHA)
    questions = [
        {"id": "outranked", "question": "How long does matcha keep?", "gold": ["refunds"]},
        {"id": "refused", "question": shop.OFF_TOPIC_QUESTION, "gold": ["refunds"]},
        {"id": "answered", "question": shop.REFUND_QUESTION},
    ]
    result = evaluate(write_set(tmp_path / "shop", CORPUS[:1], questions))
    assert "holds 1 other document." in result.stderr
    assert len(project.list("documents")) == 2
    _, ranked, refused, answered = result.stdout.split("\n\n")
    assert "rank 2 How long does matcha keep? [outranked]" in " ".join(ranked.split())
    assert refused.startswith("Answerable but refused (1 of 1)")
    assert refused.endswith("[refused]")
    assert answered.startswith("Unanswerable but answered (1 of 1)")
    assert answered.endswith("[answered]\n")


def test_a_document_that_the_server_refuses_is_named(evaluate, tmp_path):
    corpus = [{"id": "wordy", "title": "x" * 501, "text": MATCHA}]
    result = evaluate(write_set(tmp_path / "shop", corpus, QUESTIONS[2:]))
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("The document 'wordy' was refused. title is")


@pytest.mark.parametrize(
    ("hits", "gold", "expected"),
    [
        ("abc", "a", 1),
        ("abc", "b", 0.6309),
        ("aaabbc", "c", 0.5),  # A document's later passages take no rank.
        ("abc", "ac", 0.9197),
        ("abc", "az", 0.6131),
        ("abcdefghijk", "j", 0.2891),
        ("abcdefghijk", "k", 0),
        ("abcdefghijkl", "abcdefghijkl", 1),  # The ideal ranking is cut at ten too.
        ("", "a", 0),
    ],
)
def test_ndcg_of_known_rankings(hits, gold, expected):
    assert ndcg(gold_ranks(hits, set(gold)), len(gold)) == pytest.approx(expected, abs=1e-4)


def test_each_figure_counts_its_own_kind_of_question():
    rows = [(EvalKind.ANSWERABLE, 1.0, True)] * 12 + [(EvalKind.ANSWERABLE, 0.5, False)] * 4
    rows += [(EvalKind.NEAR_MISS, None, True)] * 3 + [(EvalKind.NEAR_MISS, None, False)]
    outcomes = [
        SearchScore("id", kind, "?", score, None, 0.5, answered, milliseconds < 15, milliseconds)
        for milliseconds, (kind, score, answered) in enumerate(rows, 1)
    ]
    assert summarize(outcomes) == SearchFigures(0.875, 0.75, 0.875, 0.25, None, 10.5, 19)


def test_samples_repeat_and_off_topic_takes_the_first_hundred_answerable(tmp_path):
    rows = [{"id": n, "question": "Why?", "gold": ["a"] * (n % 2)} for n in range(300)]
    questions = read_questions(write_set(tmp_path, questions=rows))
    assert [int(one.id) for one in read_off_topic(tmp_path)] == list(range(1, 200, 2))
    assert sample_of(questions, 20) == sample_of(questions, 20) != questions[:20]
    assert len(sample_of(questions, 20)) == 20
    assert sample_of(questions, 301) == questions


def test_files_written_by_hand_are_read(tmp_path):
    (tmp_path / "corpus.jsonl").write_bytes(
        '\ufeff{"id": 7, "title": null, "text": "Thé\u2028vert"}\r\n\r\n'.encode()
    )
    (tmp_path / "questions.jsonl").write_text(' \n{"id": 1, "question": "Tea?", "Gold": 7}')
    labelled = read_set(tmp_path)
    assert [(one.id, one.title, one.text) for one in labelled.corpus] == [
        ("7", "", "Thé\u2028vert")
    ]
    assert [(one.id, one.gold, one.history) for one in labelled.questions] == [("1", ["7"], [])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "a", "question": "Tea?"', "not JSON at column 31"),
        (b"[", "Each line must be one whole JSON object"),
        (b'["a", "Tea?"]', "one JSON object"),
        (b'{"id": "a"}', "`question` is not valid. It is empty, and is required"),
        (b'{"id": "a", "question": " "}', "`question` is not valid. It is empty"),
        (b'{"id": "a", "question": "Th\xe9?"}', "not UTF-8"),
        (b'{"id": "a", "question": "Tea?", "history": [{"role": "user"}]}', "`history.0.text`"),
        (b'{"id": "refund", "question": "Tea?"}', "'refund' is already used on line 1"),
        (b'{"id": "a", "question": "Tea?", "gold": [4]}', "gold id '4' is not in the corpus"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = write_set(tmp_path) / "questions.jsonl"
    path.write_bytes(jsonl(QUESTIONS[:1]) + b"\n" + line)
    with pytest.raises(StartupError, match=cause) as raised:
        read_set(tmp_path)
    assert str(raised.value).startswith(f"{path}, line 3: ")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(gzip.compress(jsonl(CORPUS))[:-9], "Cannot read"), (b"{}", "Cannot read"), (b"", "is empty")],
    ids=["cut short", "not gzip", "empty"],
)
def test_a_bad_file_is_named(tmp_path, data, cause):
    (write_set(tmp_path) / "corpus.jsonl.gz").write_bytes(data)
    with pytest.raises(StartupError, match=cause) as raised:
        read_set(tmp_path)
    assert "corpus.jsonl.gz" in str(raised.value)


def test_a_missing_set_is_one_line(evaluate):
    result = evaluate("nowhere")
    assert result.returncode == 1
    assert result.stderr == "There is no corpus.jsonl or corpus.jsonl.gz in nowhere.\n"
