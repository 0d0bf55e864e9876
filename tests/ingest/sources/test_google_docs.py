"""Google Docs as a source: what is read, what a later sync costs, and what it may remove."""

import io
import json

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from joserfc.jwk import ECKey

from tests.support.api import error_of, ok, text_of
from tests.support.fake_service import Refusal, leaks, this_minute
from tests.support.files import docx_bytes, pdf_bytes
from tests.support.google_drive import EMAIL, EXPORT_LIMIT, GOOGLE_TYPE, refusal, rsa_key

OUTAGE = refusal(503, "backendError", retry_after=0)
SOME_ID = "1" * 33


@pytest.fixture
def drive(shared_drive):
    shared_drive.reset()
    return shared_drive


@pytest.fixture
def connect(project, drive):
    def connect(*folders, **options):
        ids = [folder["id"] for folder in folders]
        options = {"service_account_key": drive.key_file(), "folder_ids": ids, **options}
        return project.add_source(google_docs=options).settled()

    return connect


@pytest.fixture
def files(drive):
    """By name: Help holds Refunds, Shipping and the folder Abroad, which holds Customs."""
    help_folder = drive.folder("Help")
    drive.document("Refunds", "You can return any order within 30 days.", help_folder)
    drive.document("Shipping", "The carrier Heron delivers all parcels.", help_folder)
    drive.document("Customs", "Duty is paid by the recipient.", drive.folder("Abroad", help_folder))
    return {file["name"]: file for file in drive.files.values()}


def report(source, files):
    outcomes = source.report().items()
    return {file["name"]: one for file in files for url, one in outcomes if file["id"] in url}


def documents(source):
    return {document["title"]: document for document in source.documents().values()}


def test_a_folder_is_read_with_its_subfolders_page_by_page(project, drive, connect, files):
    drive.page_size = 1
    drive.document("Draft", "Not yet.", files["Help"], trashed=True)
    drive.document("Elsewhere", "Not asked for.")

    source = connect(files["Help"])

    assert report(source, drive.files.values()) == dict.fromkeys(
        ["Refunds", "Shipping", "Customs"], "added"
    )
    assert source.read()["name"] == "Google Docs"
    reply = project.ask("How long do I have to return an order?")
    assert "30 days" in reply.text
    assert reply.citations[0]["url"].startswith(files["Refunds"]["webViewLink"])
    assert len(drive.asked_for("/token")) == 1
    assert drive.asked_for("named-in-the-key-file") == []


def test_shared_drives_and_shortcuts_are_followed_once(drive, connect, files):
    team = drive.folder("Team", driveId="0Ateam")
    drive.document("Hours", "Open until five.", team)
    lost = drive.document("Lost", "Not shared.")
    for target in team, files["Abroad"], files["Customs"], files["Refunds"], lost:
        drive.shortcut(target, team)
    drive.unshare(lost)

    source = connect(team)

    assert set(documents(source)) == {"Hours", "Customs", "Refunds"}
    assert source.counts == {"added": 3, "skipped": 1}
    assert report(source, [lost]) == {"Lost": "skipped not_found"}


def test_ids_may_be_links_as_people_copy_them(connect, files):
    document, folder = files["Refunds"]["id"], files["Abroad"]["id"]
    source = connect(
        document_ids=[
            f" {document} ",
            f"https://docs.google.com/document/d/{document}/edit?tab=t.0#heading=h.1",
            f"docs.google.com/document/u/1/d/{document}",
            f"https://drive.google.com/open?id={document}&usp=sharing",
        ],
        folder_ids=[f"https://drive.google.com/drive/u/0/folders/{folder}?usp=drive_link"],
    )

    options = source.read()["google_docs"]
    assert (options["document_ids"], options["folder_ids"]) == ([document] * 4, [folder])
    assert source.counts == {"added": 2}


def test_pictures_give_way_to_their_descriptions(drive, connect):
    picture = "data:image/png;base64," + "iVBORw0K" * 20_000
    table = "| Tea | Heat |\n| :---- | :---- |\n| Green | 70 |"
    markdown = (
        f"Warm the pot. ![][image1]\n\n![A clay pot][image2] ![A cup]({picture})\n\n{table}\n\n"
        f"[image1]: <{picture}>\n\n[image2]: <{picture}>"
    )
    folder = drive.folder("Help")
    drive.document("Brewing", markdown, folder)
    scan = drive.document("Scan", f"![][image1]\n\n[image1]: <{picture}>", folder)

    source = connect(folder)

    (document,) = source.documents().values()
    assert text_of(document).split() == f"Warm the pot. A clay pot A cup {table}".split()
    assert int(document["size_bytes"]) < 200
    assert report(source, [scan]) == {"Scan": "skipped empty"}


def test_other_files_are_read_or_reported(drive, connect):
    folder = drive.folder("Help")
    drive.file("terms.pdf", "application/pdf", pdf_bytes(["Kettles are covered."]), folder)
    drive.file("CARE.DOCX", "application/octet-stream", docx_bytes("Rinse the pot."), folder)
    drive.file("Hours", "text/plain", b"Open until five.", folder)
    drive.file("broken.pdf", "application/pdf", b"%PDF-1.7", folder)
    drive.document("Atlas", "x" * (EXPORT_LIMIT + 1), folder)
    unfetched = [
        drive.file("tour.mp4", "video/mp4", b"film", folder),
        drive.file("Pitch", f"{GOOGLE_TYPE}presentation", b"", folder),
        drive.file("huge.pdf", "application/pdf", b"", folder, size=str(10**9)),
    ]

    source = connect(folder)

    assert report(source, drive.files.values()) == {
        "terms.pdf": "added",
        "CARE.DOCX": "added",
        "Hours": "added",
        "broken.pdf": "skipped unreadable",
        "Atlas": "skipped too_large",
        "tour.mp4": "skipped unsupported_format",
        "Pitch": "skipped unsupported_format",
        "huge.pdf": "skipped too_large",
    }
    texts = {text_of(document) for document in source.documents().values()}
    assert texts == {"Kettles are covered.", "Rinse the pot.", "Open until five."}
    assert "over 10 MB" in str(source.entries())
    assert not any(drive.asked_for(file["id"]) for file in unfetched)


def test_a_sheet_is_read_through_its_export(drive, connect):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ["Tea", "Price"], ["Sencha", 4]:
        workbook.active.append(row)
    workbook.save(saved)
    sheet = drive.file("Prices", f"{GOOGLE_TYPE}spreadsheet", saved.getvalue())

    (document,) = connect(document_ids=[sheet["id"]]).documents().values()

    assert all(word in text_of(document) for word in ("Tea", "Price", "Sencha"))


def test_only_changed_documents_are_exported(drive, connect, files):
    source = connect(files["Help"])
    drive.edit(files["Refunds"], "You can return any order within 14 days.")
    files["Customs"]["name"] = "Duties"
    drive.requests.clear()

    assert source.sync().counts == {"changed": 2, "unchanged": 1}
    assert drive.asked_for(files["Shipping"]["id"]) == []
    assert "14 days" in text_of(documents(source)["Refunds"])
    assert "Duties" in documents(source)


def test_a_document_that_is_being_edited_is_read_again(drive, connect):
    document = drive.document("Refunds", "Within 30 days.", modifiedTime=this_minute())
    source = connect(document_ids=[document["id"]])
    document["data"] = b"Within 14 days."

    assert source.sync().counts == {"changed": 1}


def test_trashed_unshared_and_moved_documents_go(drive, connect, files):
    trashed, unshared = drive.document("Old", "Bygone."), drive.document("Secret", "Hush.")
    source = connect(files["Help"], document_ids=[trashed["id"], unshared["id"]])
    trashed["trashed"] = files["Abroad"]["trashed"] = True
    drive.unshare(unshared)
    files["Refunds"]["parents"] = []

    assert report(source.sync(), [trashed, unshared, *files.values()]) == {
        "Old": "held not_found",
        "Secret": "held not_found",
        "Refunds": "held not_listed",
        "Customs": "held not_listed",
        "Shipping": "unchanged",
    }
    assert set(documents(source.confirm_removal())) == {"Shipping"}


def test_a_folder_that_is_no_longer_shared_goes_and_says_with_whom_to_share(drive, connect, files):
    source = connect(files["Help"])
    drive.files.clear()

    held = source.sync().read()
    after = source.confirm_removal().read()

    assert (held["document_count"], after["document_count"]) == (3, 0)
    assert f"not shared with {EMAIL}" in held["error"]
    assert f"not shared with {EMAIL}" in after["error"]


def test_an_incomplete_listing_removes_only_what_is_known_to_be_gone(drive, connect, files):
    source = connect(files["Help"])
    drive.unlisted = {files["Abroad"]["id"], files["Refunds"]["id"]}
    drive.unshare(files["Shipping"])

    assert report(source.sync(), files.values()) == {
        "Help": "skipped unavailable",
        "Refunds": "unchanged",
        "Customs": "unchanged",
        "Shipping": "removed not_found",
    }
    assert source.run["warnings"]


@pytest.mark.parametrize(
    "failure",
    [OUTAGE, refusal(403, "cannotExportFile"), Refusal(404, b"No route")],
    ids=["outage", "forbidden", "gateway"],
)
def test_a_failing_folder_or_export_removes_nothing(drive, connect, files, failure):
    source = connect(files["Help"])
    drive.edit(files["Refunds"], "Within 14 days.")
    drive.fail(files["Abroad"]["id"], failure)
    drive.fail("/export", failure)

    assert source.sync().counts == {"unchanged": 2, "skipped": 2}
    assert "30 days" in text_of(documents(source)["Refunds"])
    drive.faults.clear()
    assert source.sync().counts == {"unchanged": 2, "changed": 1}


@pytest.mark.parametrize(
    "limit",
    [refusal(429, "rateLimitExceeded", retry_after=1), refusal(403, "userRateLimitExceeded")],
    ids=["429", "403"],
)
def test_a_rate_limit_is_waited_out(drive, connect, files, limit):
    drive.fail("/export", limit, times=1)

    assert connect(files["Abroad"]).counts == {"added": 1}
    refused, repeated = drive.asked_for("/export")
    assert repeated.time - refused.time >= 1


def test_a_token_is_renewed_before_it_expires(drive, connect, files):
    drive.token_seconds = 1
    drive.fail("/export", refusal(403, "rateLimitExceeded"), times=1)

    assert connect(files["Abroad"]).counts == {"added": 1}
    _, after_the_wait = drive.asked_for("/export")
    assert after_the_wait.headers["authorization"] != f"Bearer {next(iter(drive.tokens))}"


def test_a_token_that_is_refused_early_is_replaced(drive, connect, files):
    drive.fail("/export", refusal(401, "authError"), times=1)

    assert connect(files["Abroad"]).counts == {"added": 1}
    assert len(drive.tokens) == 2


@pytest.mark.parametrize(
    ("part", "failure", "advice"),
    [
        ("/drive", refusal(401, "authError"), "create a new JSON key"),
        ("/drive", refusal(403, "accessNotConfigured"), "Enable it"),
        ("/drive", refusal(403, "dailyLimitExceeded"), "Sync again later"),
        ("/token", OUTAGE, "Sync again later"),
    ],
)
def test_a_refused_account_removes_nothing(drive, connect, files, part, failure, advice):
    source = connect(files["Abroad"])
    drive.fail(part, failure)

    after = source.sync().read()

    assert advice in after["error"]
    assert after["document_count"] == 1


def test_the_budget_leaves_new_documents_unread_and_an_empty_key_stays(project, connect, files):
    source = connect(files["Help"], max_pages=2)
    assert report(source, files.values())["Customs"] == "skipped over_budget"
    assert source.run["budget_reached"]

    ok(project.patch(source.path, google_docs={"service_account_key": "", "max_pages": 3}))
    assert source.settled().counts == {"unchanged": 2, "added": 1}
    ok(project.patch(source.path, google_docs={"max_pages": 1}))
    assert source.settled().counts == {"unchanged": 3}


def test_a_revoked_key_removes_nothing_and_is_never_shown(project, drive, connect, files):
    source, revoked = connect(files["Help"]), drive.key_file()
    drive.key_name = "second"

    failed = source.sync().read()
    assert (failed["status"], failed["document_count"]) == ("SOURCE_STATUS_FAILED", 3)
    assert "service account key" in failed["error"]

    saved_on_windows = "\ufeff" + drive.key_file().replace("\n", "\r\n")
    updated = ok(project.patch(source.path, google_docs={"service_account_key": saved_on_windows}))
    assert source.settled().counts == {"unchanged": 3}
    replies = failed, updated, project.list("sources"), ok(project.get(f"{source.path}/runs"))
    lines = [json.loads(key)["private_key"].split("\n")[5] for key in (revoked, drive.key_file())]
    assertions = [one.body.decode().rpartition(".")[2] for one in drive.asked_for("/token")]
    assert leaks(project.server, [*lines, *drive.tokens, *assertions], replies) == []


def test_a_bad_key_file_is_refused_without_being_quoted(project, drive):
    pem = rsa_key("first").as_pem(private=True).decode()
    wrong_keys = [
        pem[:400] + pem[500:],
        "",
        rsa_key("first").as_pem(private=False).decode(),
        rsa_key("first").as_pem(private=True, password="locked").decode(),
        ECKey.generate_key().as_pem(private=True).decode(),
    ]
    wrong_files = [pem, drive.key_file()[:-40], "[]", drive.key_file(type="authorized_user")]
    cases = dict.fromkeys(wrong_files, "whole text of a service account's JSON key file")
    cases |= {drive.key_file(private_key=key): "private key is damaged" for key in wrong_keys}

    for text, problem in cases.items():
        options = {"service_account_key": text, "document_ids": [SOME_ID]}
        response = project.post(f"{project.path}/sources", google_docs=options)
        message = error_of(response, 400, "INVALID_ARGUMENT")
        assert message.startswith("google_docs.service_account_key is not valid.")
        assert problem in message
        assert not any(line in message for line in pem.splitlines())


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({}, "at least one of"),
        ({"folder_ids": [f"{SOME_ID}' in parents or '1"]}, "folder_ids is not valid"),
        ({"document_ids": [f"{SOME_ID}/../../about"]}, "document_ids is not valid"),
        ({"document_ids": [f"https://docs.google.com/document/d/e/{SOME_ID}/pub"]}, "Publish"),
        ({"document_ids": [SOME_ID] * 101}, "up to 100"),
        ({"document_ids": [SOME_ID], "service_account_key": ""}, "service_account_key"),
    ],
)
def test_bad_options_are_refused(project, drive, options, problem):
    options = {"service_account_key": drive.key_file(), **options}
    response = project.post(f"{project.path}/sources", google_docs=options)
    assert problem in error_of(response, 400, "INVALID_ARGUMENT")


def test_a_commenter_reads_no_suggestion(drive, connect):
    document = docx.Document()
    paragraph = document.add_paragraph("Returns take ")
    document.add_comment(paragraph.runs, text="Legal says we never refund.")
    for change in (
        '<w:del {} w:id="1"><w:r><w:delText>30</w:delText></w:r></w:del>',
        '<w:ins {} w:id="2"><w:r><w:t>14</w:t></w:r></w:ins>',
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run(" days.")
    document.save(exported := io.BytesIO())
    folder, role = drive.folder("Help"), {"capabilities": {"canComment": True}}
    drive.document("Refunds", "Returns take 3014 days.", folder, docx=exported.getvalue(), **role)
    drive.document("Prices", "Tea is ~~$5~~ $4.", folder, docx=docx_bytes("Tea."), **role)

    found = documents(connect(folder))

    assert text_of(found["Refunds"]) == "Returns take 30 days."
    assert text_of(found["Prices"]) == "Tea is ~~$5~~ $4."
