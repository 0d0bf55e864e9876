"""Types unique words into a project, and looks for them wherever an instance writes."""

import base64
import gzip
import secrets
import shutil
import string
from zipfile import ZipFile

import httpx2

from tests.support import shop
from tests.support.api import Member, ok
from tests.support.code_runs import Sample
from tests.support.example_shop import ExampleShop
from tests.support.files import docx_bytes, with_part_changed
from tests.support.keyholder import ALL_ALLOWED, MODES, PRIVATE, Keyholder, call, refused
from tests.support.mcp_server import TeaRoom
from tests.support.receiver import register
from tests.support.search_engines import FakeSearch
from tests.support.server import free_port, wait_for
from tests.support.skills import calls_in, chat_of, statuses
from tests.support.vendors import ERROR_IN_STREAM, Call


def telling_all(collector):
    """Settings under which an instance says as much as it can."""
    return {
        "CITEWELL_LOG_LEVEL": "debug",
        "CITEWELL_METRICS_PORT": free_port(),
        "CITEWELL_SENTRY_DSN": collector.url.replace("//", "//public@") + "/1",
        "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url,
        "OTEL_BSP_SCHEDULE_DELAY": 50,
    }


def where_words_are_found(server, vendor, receiver, collector, more_places=dict):
    """For each mode, the names of the places that hold any of what was typed."""
    member = Member(server)
    words = {mode: _type_into(member, mode, vendor, receiver) for mode in MODES}
    wait_for(lambda: len(receiver.requests) >= 3, "two ratings and a gap")
    wait_for(lambda: collector.asked_for("/v1/traces"), "spans")
    metrics = f"http://127.0.0.1:{server.variables['CITEWELL_METRICS_PORT']}/metrics"
    assert server.run("backup", server.folder / "backup.zip").returncode == 0
    with ZipFile(server.folder / "backup.zip") as backup:
        places = {
            "database": server.stored_rows(),
            "files": b"".join(server.stored_files().values()),
            "logs": server.output.encode(),
            "webhooks": b"".join(one.body for one in receiver.requests),
            "telemetry": b"".join(map(_unzipped, collector.requests)),
            "metrics": httpx2.get(metrics, trust_env=False).content,
            "backup": b"".join(map(backup.read, backup.namelist())),
            **more_places(),
        }
    return [
        {name for name, data in places.items() if holds_any(data, words[mode])} for mode in MODES
    ]


def _type_into(member, mode, vendor, receiver):
    words = asked, refusal, in_file, file_name, edited, generated = new_words(6)
    project = member.create_project(privacy_mode=mode, **ALL_ALLOWED)
    shop.stock_for_embeds(project)
    register(project, receiver, event_types=["feedback.received", "knowledge_gap.created"])
    chat = Keyholder.on_the_site(project).chat().begin()

    answer = chat.ask(f"{shop.CODE_QUESTION} {asked}")
    code = chat.results(answer)[1]["code"]
    change = {"diff": f"@@ -0,0 +1 @@\n+# {edited}", "data_key": code.key}
    chat.visitor.call("ReviseEmbed", embed_id=code.id, expected_version=1, **change)
    assert not chat.ask(f"{shop.OFF_TOPIC_QUESTION} {refusal}")["done"].answered
    file = chat.upload(f"{file_name}.txt", f"The wifi password is {in_file}.".encode())
    assert in_file in chat.ask("What is the wifi password?", embed_ids=[file.embed_id]).text
    crashing = with_part_changed(
        docx_bytes([["Plan", "Price"]]),
        "word/document.xml",
        lambda xml: xml.replace(
            "<w:tc>", f'<w:tc><w:tcPr><w:gridSpan w:val="{in_file}"/></w:tcPr>'
        ),
    )
    with refused("UNREADABLE_FILE"):
        chat.ask("Hello", embed_ids=[chat.upload("a.docx", crashing).embed_id])
    project.update(chat_provider="openai", chat_model="any")
    for script in [f"Can I return an order, {generated} [1]?"], [generated, ERROR_IN_STREAM]:
        vendor.reply(*script)
        assert generated in chat.ask(shop.REFUND_QUESTION).text
    rating = {"rating": "RATING_UP"}
    chat.visitor.call("SendFeedback", message_id=answer["conversation"].message_id, feedback=rating)
    share = chat.share(*(message.id for message in chat.read().messages), code.id)
    call(member.server, "GetSharedContent", share_id=share.id)
    exported = project.get("/v1/conversations/export").text
    assert (asked in exported) == (mode != PRIVATE)
    ok(project.get(f"{project.path}/analytics"))
    return [*words, *_use_skills(project, vendor)]


def _use_skills(project, vendor):
    words = missed, reason, searched, tea, drafted, printed, written = new_words(7)
    # What it prints and writes is in no request: only the run puts those words together.
    program = f"print('{printed[::-1]}'[::-1])\nopen('{written[::-1]}'[::-1], 'w').write('x')"
    with ExampleShop(project) as example_shop, TeaRoom() as room, FakeSearch() as engine:
        example_shop.add_skills("get_order", "cancel_order")
        room.add_to(project, "stock")
        engine.add_to(project)
        project.add_skill("drafting")
        project.add_skill("code_run")
        calls = [
            Call("drafting_code", {"title": drafted, "language": "python", "code": program}),
            Call("cancel_order", {"number": 1002, "reason": reason}),
            Call("web_search", {"query": searched}),
            Call("room_stock", {"tea": tea}),
        ]
        miss = Call("get_order", {"number": missed})
        vendor.script([*calls, miss], [miss], ["Done."])
        chat = chat_of(project, example_shop)
        answer = chat.ask("Please do it all")
        endings = [told[-1] for told in statuses(answer)]
        assert endings == ["finished", "waiting", "finished", "finished", "error"]
        draft, write, *_ = calls_in(chat, answer)
        chat.visitor.call("ConfirmEmbed", embed_id=write.id, data_key=write.key)
        chat.watch()
        assert example_shop.orders.cancellations
        vendor.script(["NO_ANSWER"])
        chat.ask("And the draft?")  # It is opened for the model, and a working copy is kept.
    if shutil.which("bwrap"):
        assert printed in Sample(chat, draft.preview["cards"][0]).run().printed()
    return words


def new_words(count):
    """No stemmer changes a word that ends so."""
    letters = string.ascii_lowercase
    return ["".join(secrets.choice(letters) for _ in range(14)) + "q" for _ in range(count)]


def holds_any(data, words):
    return any(map(data.__contains__, _forms(words)))


def _forms(words):
    """Dumps write bytes in hex, and JSON writes them in base64 at any of three offsets."""
    for word in map(str.encode, words):
        yield from (word, word.hex().encode())
        yield from (base64.b64encode(word[start : start + 12]) for start in range(3))


def _unzipped(request):
    is_zipped = request.headers.get("content-encoding") == "gzip"
    return gzip.decompress(request.body) if is_zipped else request.body
