import re

import pytest

from citewell.models.defaults import ENGLISH
from citewell.text.markdown.blocks import split_blocks, table_rows
from tests.support import shop
from tests.support.api import error_of, ok, text_of
from tests.support.files import csv_bytes, docx_bytes, pdf_bytes, xlsx_bytes
from tests.support.server import wait_for

FACT = "Matcha keeps for nine months in a sealed tin."
OLD_WORD = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(512)
LIMIT = 25 * 1024 * 1024


def test_text_is_split_at_its_headings(project):
    document = project.add_text("", shop.REFUNDS)
    assert document["id"].startswith("doc_")
    assert document["title"] == "Refund policy"
    assert document["chunk_count"] == len(document["chunks"]) == 3
    assert document["chunks"][2]["headings"][-1] == "Gift cards"
    assert document["chunks"][2]["content"].startswith("Gift cards never expire")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("storage.md", f"# Storage\n\n{FACT}".encode()),
        ("storage.mdx", f"import A from 'a';\n\n<Card>\n    {FACT}\n</Card>".encode()),
        ("storage.txt", FACT.encode("utf-16")),
        ("storage.html", f"<nav>Home</nav><main><h1>Storage</h1><p>{FACT}</p></main>".encode()),
        ("storage.pdf", pdf_bytes([FACT])),
        ("storage.docx", docx_bytes("# Storage", FACT)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_answers_with_a_citation(project, name, data):
    document = project.settled(ok(project.upload(name, data)))
    reply = project.ask("How long does matcha keep?")
    assert reply.text == f"{FACT} [1]"
    assert [citation["document_id"] for citation in reply.citations] == [document["id"]]


@pytest.mark.parametrize(("name", "warehouses"), [("teas.csv", 0), ("TEAS.XLSX", 50)])
def test_a_question_about_one_row_quotes_that_row(project, name, warehouses):
    stocks = [f"Stock in warehouse {number}" for number in range(warehouses)]
    grades = ["Amber", "Silver", "Royal", "Misty", "Golden", "Wild"]
    kinds = ["Sencha", "Assam", "Oolong", "Matcha", "Bancha", "Ceylon", "Keemun"]
    teas = [f"{grade} {kind}" for grade in grades for kind in kinds]
    rows = [["SKU", "Product", *stocks, "Price"]]
    rows += [[f"T-{n}", tea, *range(warehouses), f"${n}.50"] for n, tea in enumerate(teas)]
    data = xlsx_bytes({"Teas": rows}) if warehouses else csv_bytes(rows)
    assert project.settled(ok(project.upload(name, data)))["title"].lower().startswith("teas")

    for number in (1, 22, 35):
        text = project.ask(f"What is the price of {teas[number]}?").text
        heading, table, marker = (block.text for block in split_blocks(text))
        assert (heading, marker) == (f"**{name.partition('.')[0]}**", "[1]")
        header, row = table_rows(table)
        quoted = dict(zip(header, row, strict=True))
        assert (quoted["Product"], quoted["Price"]) == (teas[number], f"${number}.50")


def test_a_scan_fails_and_a_scanned_page_is_named(project):
    scan = project.settled(ok(project.upload("scan.pdf", pdf_bytes([""]))))
    assert (scan["status"], scan["chunk_count"]) == ("DOCUMENT_STATUS_FAILED", 0)
    assert "no text layer" in scan["error"]

    mixed = project.settled(ok(project.upload("mixed.pdf", pdf_bytes([FACT, ""]))))
    assert (mixed["status"], text_of(mixed)) == ("DOCUMENT_STATUS_READY", FACT)
    assert "no text layer on page 2" in mixed["warnings"][0]


def test_only_a_password_for_reading_keeps_a_pdf_out(project):
    locked = project.settled(ok(project.upload("a.pdf", pdf_bytes([FACT], user_password="a"))))
    assert "password protected" in locked["error"]
    owned = project.settled(ok(project.upload("b.pdf", pdf_bytes([FACT], owner_password="b"))))
    assert text_of(owned) == FACT


def test_text_reads_back_from_the_store_exactly(server, vendor):
    project = server.owner.create_project(
        embedding_provider="openai", rerank_model=ENGLISH.reranker
    )
    for encoding, text in {
        "gb18030": "商品到货后七天内可以申请退款，请保留原始包装和发票。我们会在三个工作日内处理。",
        "big5": "商品到貨後七天內可申請退款，請保留原始包裝和發票。我們會在三個工作天內處理。",
        "cp1252": "The café’s “crème brûlée” costs €5 – a naïve price, to be sure.",
    }.items():
        assert text_of(project.settled(ok(project.upload("a.txt", text.encode(encoding))))) == text
    data = docx_bytes("Before.", [["Plan", "Price"], ["Pro", "$49"]], "After.")
    stored = text_of(project.settled(ok(project.upload("plans.docx", data))))
    assert re.fullmatch(r"(?s)Before.*Plan \| Price.*Pro \| \$49.*After.", stored)


def test_a_pdf_is_cited_by_page(project):
    data = pdf_bytes(["Our shop opened in 1998.", FACT])
    project.settled(ok(project.upload("guide.pdf", data, url="https://example.com/guide.pdf")))
    (citation,) = project.ask("How long does matcha keep?").citations
    assert (citation["page"], citation["url"]) == (2, "https://example.com/guide.pdf#page=2")


def test_a_multipart_upload_is_the_same_as_a_plain_one(project):
    data = pdf_bytes([FACT])
    form = {"files": {"file": ("thé vert.pdf", data)}, "data": {"title": "Thé"}}
    document = ok(project.request("POST", f"{project.path}/documents/upload", **form))
    assert (document["file_name"], document["title"]) == ("thé vert.pdf", "Thé")
    assert document["content_digest"] == ok(project.upload("plain.pdf", data))["content_digest"]


@pytest.mark.parametrize(
    ("name", "data", "status", "reason", "cause"),
    [
        ("empty.md", b"", 400, "EMPTY_DOCUMENT", "empty"),
        ("large.txt", b"a" * (LIMIT + 1), 413, "TOO_LARGE", "25 MB"),
        ("old.docx", OLD_WORD, 415, "UNSUPPORTED_FORMAT", ".doc"),
        ("cut.pdf", pdf_bytes([FACT])[:300], 400, "UNREADABLE_FILE", "PDF"),
        ("cut.docx", docx_bytes(FACT)[:900], 400, "UNREADABLE_FILE", "corrupt"),
        ("", b"No name", 400, "INVALID_ARGUMENT", "file_name"),
    ],
    ids=["empty", "oversized", "unsupported", "corrupt pdf", "corrupt docx", "nameless"],
)
def test_a_bad_file_is_refused_with_its_cause(project, name, data, status, reason, cause):
    assert cause in error_of(project.upload(name, data), status, reason)
    assert project.list("documents") == []


@pytest.mark.parametrize(
    ("fields", "status", "reason"),
    [
        ({"text": " \n"}, 400, "EMPTY_DOCUMENT"),
        ({"text": "a" * (LIMIT + 1)}, 413, "TOO_LARGE"),
        ({"text": "a" * (2 * LIMIT)}, 413, "TOO_LARGE"),
        ({"text": FACT, "url": "javascript:alert(1)"}, 400, "INVALID_ARGUMENT"),
        ({"text": FACT, "title": "t" * 501}, 400, "INVALID_ARGUMENT"),
    ],
)
def test_bad_text_is_refused(project, fields, status, reason):
    error_of(project.post(f"{project.path}/documents", **fields), status, reason)


def test_a_file_that_cannot_be_read_fails_alone(project):
    for name, data in (
        ("a.md", b"Tea."),
        ("b.pdf", pdf_bytes([FACT], user_password="x")),
        ("c.md", b"Cups."),
    ):
        ok(project.upload(name, data))
    assert project.wait_until_idle()["ready"] == 2
    (failed,) = project.list("documents", status="DOCUMENT_STATUS_FAILED")
    assert "password protected" in failed["error"]
    assert failed["error_reason"] == "ERROR_REASON_UNREADABLE_FILE"


def test_a_nul_and_a_ligature_do_not_hide_a_word(project):
    shop.stock(project)
    document = project.add_text("Hours", "The o\ufb03ce\x00 opens at nine.")
    assert project.search("office")["hits"][0]["document_id"] == document["id"]


def test_a_deleted_document_is_gone_from_the_next_answer(server, project):
    document = shop.stock(project)
    assert "30 days" in project.ask(shop.REFUND_QUESTION).text

    ok(project.delete(f"/v1/documents/{document['id']}"))

    after = str(project.ask(shop.REFUND_QUESTION).events)
    assert "30 days" not in after
    assert document["id"] not in after
    error_of(project.get(f"/v1/documents/{document['id']}"), 404, "NOT_FOUND")
    assert not server.files_of(document["id"])


def test_a_document_deleted_while_it_is_embedded_never_appears(project, vendor):
    project.update(embedding_provider="openai", embedding_model="fake-64")
    vendor.embedding_gate.clear()
    doomed = project.post_text("Refunds", shop.REFUNDS)
    wait_for(lambda: vendor.requests)
    ok(project.delete(f"/v1/documents/{doomed['id']}"))
    vendor.embedding_gate.set()

    kept = project.add_text("Shipping", shop.SHIPPING)
    assert {hit["document_id"] for hit in project.search("refund")["hits"]} == {kept["id"]}


def test_a_watch_follows_documents_from_upload_to_deletion(project):
    events = (event for _, event in project.events("GET", f"{project.path}/ingestion/watch"))
    assert next(events)["progress"]["ready"] == 0
    document = project.post_text("Refunds", shop.REFUNDS)
    ready = next(
        e for e in events if e.get("document", {}).get("status") == "DOCUMENT_STATUS_READY"
    )
    assert ready["document"]["id"] == document["id"]
    assert next(events)["progress"]["ready"] == 1

    ok(project.delete(f"/v1/documents/{document['id']}"))
    assert next(events) == {"deleted_document_id": document["id"]}

    ok(project.member.delete(project.path))
    assert list(events)[-1]["error"]["code"] == "ERROR_REASON_NOT_FOUND"


def test_documents_are_sorted_across_pages_and_filtered_by_use(project):
    titles = ["Éclairs", "apples", "茶", "Bread"]
    ids = [project.add_text(title, f"All about {title}.")["id"] for title in titles]
    ok(project.post(f"/v1/documents/{ids[1]}/verify"))
    ok(project.patch(f"/v1/documents/{ids[2]}", enabled=False))

    def listed(page_token="", **params):
        params |= {"page_size": 1, "page_token": page_token}
        page = ok(project.get(f"{project.path}/documents", **params))
        params["page_token"] = page["next_page_token"]
        rest = listed(**params) if page["next_page_token"] else []
        return [one["title"] for one in page["items"]] + rest

    assert listed() == listed(order_by="citation_count") == titles
    assert listed(order_by="create_time desc") == titles[::-1]
    assert listed(order_by="title") == ["apples", "Bread", "Éclairs", "茶"]
    assert listed(order_by="verify_time desc") == ["apples", "Bread", "茶", "Éclairs"]
    assert listed(enabled=False) == ["茶"]
    for order_by in "size", "title down":
        refused = project.get(f"{project.path}/documents", order_by=order_by)
        assert "order_by" in error_of(refused, 400, "INVALID_ARGUMENT")


def test_a_document_of_any_format_gives_its_text(project):
    markdown = "---\ntitle: Tea\n---\n<!-- To check. -->\nSteep it."
    given = project.settled(ok(project.upload("tea.md", markdown.encode())))
    page = ok(project.upload("tea.html", b"<h1>Tea</h1><p>Steep it for two minutes.</p>"))

    read = ok(project.get(f"/v1/documents/{given['id']}/text"))
    converted = ok(project.get(f"/v1/documents/{page['id']}/text"))["text"]

    assert read == {"text": markdown, "etag": given["etag"]}
    assert "Steep it for" in converted
    assert "<p>" not in converted
