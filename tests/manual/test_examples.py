"""Runs the manual's examples against the server that its own command starts.

Only addresses and keys are replaced. An example that no test here runs must be in `NOT_RUN`.
"""

import csv
import json
import re
import shlex
import shutil
import sys
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import anyio
import jwt
import pytest

from citewell.outbound.addresses import AddressGuard
from citewell.outbound.fetcher import Fetcher
from tests.manual.pages import CHECKOUT, PAGES, examples
from tests.manual.terminal import Terminal, swapped
from tests.support import identities, shop
from tests.support.api import Member, Skill, Source, ok
from tests.support.code_runs import needs_bubblewrap
from tests.support.example_shop import API_KEY, ExampleShop
from tests.support.files import pdf_bytes
from tests.support.image_endpoint import IMAGE_KEY, FakeImages
from tests.support.keyholder import Keyholder
from tests.support.mcp_server import MCP_SECRET, TeaRoom
from tests.support.receiver import register
from tests.support.search_engines import BRAVE_KEY, FakeSearch
from tests.support.server import Server, free_port, wait_for
from tests.support.site import page, plain

EXAMPLES = {name: text for page in PAGES for name, text in examples(page).items()}
SERVE = "getting-started.md#run-the-server"
LOCAL_URL = "http://127.0.0.1:8080"

# The test that does the same with a server of its own, or why there is none.
# test_names.py still checks their commands, options, targets and files.
NOT_RUN = {
    "README.md#citewell": "It installs and tests, as .ci/run does.",
    "architecture.md#architecture": "It is a diagram.",
    "code-runs.md#turn-it-on": "It installs the system's packages.",
    "code-runs.md#libraries": "It installs packages outside the checkout.",
    "code-runs.md#on-ubuntu-2404": "It needs AppArmor. The page says that it is untested.",
    "code-runs.md#in-a-container": "It needs Docker. The page says that it is untested.",
    "connected-skills.md#web-search/3": "It configures a real SearXNG.",
    "contributing.md#contributing": "It lints and tests, as .ci/run does.",
    "contributing.md#change-the-dashboard": "It builds and tests, as .ci/run does.",
    "contributing.md#fit-the-ranker-and-the-gate": "It needs question sets from outside.",
    "documents.md#how-chunks-are-cut": "It shows a chunk.",
    "example-shop.md#start-citewell": "cli/test_demo.py::test_the_demo_mirrors_a_folder",
    "formats.md#scans": "It installs with apt, or builds the image.",
    "getting-started.md#install-citewell": "It installs, as .ci/run does.",
    "getting-started.md#try-it-on-your-own-content": (
        "cli/test_sites.py::test_the_demo_answers_while_the_crawl_goes_on"
    ),
    "handoff.md#set-up-mail": "handoffs/test_handoff_mail.py::test_mail_is_set_up_late",
    "models.md#use-a-chat-model": "accounts/test_model_providers.py::test_a_key_goes_only_to_the",
    "models.md#the-cpu-build-of-torch": "It installs from torch's own index.",
    "operations.md#deploy-one-server": "cli/test_production.py::test_it_speaks_only_tls",
    "operations.md#deploy-several-servers": "cluster/test_faults.py::test_a_killed_workers",
    "operations.md#deploy-several-servers/2": "cluster/test_faults.py::test_a_rolling_restart",
    "operations.md#with-docker-compose/2": "It needs Docker. The page says that it is untested.",
    "operations.md#with-docker-compose/3": "It needs Docker. The page says that it is untested.",
    "operations.md#back-up-restore-and-move/2": "cluster/test_moving.py::test_a_move_to_postgres",
    "sources.md#private-addresses": "The server of these tests has this setting, for loopback.",
    "widget.md#add-the-widget-to-your-site": "widget/test_host_page.py::test_a_blocking_tag",
    "widget.md#content-security-policy": "widget/test_host_page.py::test_it_answers_under_a",
    "widget.md#control-the-widget-from-your-page": "widget/test_page_api.py::test_calls_made",
    "widget.md#identify-signed-in-visitors/2": "skills/test_example_shop.py::test_the_page_gives",
    "widget.md#use-the-widget-in-react": "It is part of the reader's own application.",
    "widget.md#use-the-widget-in-wordpress": "It needs WordPress, and is untested.",
}
RUN = {SERVE}


def runs(*names):
    """Gives a test these examples' text, in `example` if there is one and else in `steps`."""
    RUN.update(names)
    texts = [EXAMPLES[name] for name in names]
    argument, value = ("example", texts[0]) if len(names) == 1 else ("steps", texts)
    return pytest.mark.parametrize(argument, [value], ids=[names[0]])


def run_python(example, **names):
    exec(example, names)
    return SimpleNamespace(**names)


def events_in(stream):
    return {name: json.loads(data) for name, data in re.findall("event: (.+)\ndata: (.+)", stream)}


def only_skill(project, kind):
    (skill,) = (one for one in project.list("skills") if one["kind"] == kind)
    return Skill(project, skill["id"])


@pytest.fixture(scope="module")
def server(tmp_path_factory, with_fake_vendors):
    _, command, *options = shlex.split(swapped(EXAMPLES[SERVE], {"8080": "0"}))
    settings = with_fake_vendors | {"CITEWELL_OPEN_SIGNUP": "false"}
    server = Server(tmp_path_factory.mktemp("reader"), *options, command=command, **settings)
    try:
        server.owner = Member(server, setup_token=re.search(r"http\S+#(\S+)", server.output)[1])
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.output, server.output


@pytest.fixture
def terminal(server, project):
    """It is where the server was started, and has the variables of Getting started."""
    connection = {"CITEWELL_URL": server.url, "CITEWELL_API_KEY": project.credential}
    return Terminal(server.folder, server.variables | connection | {"PROJECT": project.id})


@pytest.fixture
def refunds(project):
    return project.add_text("Refund policy", shop.REFUNDS)


def test_every_example_is_run_or_accounted_for():
    assert sorted([*RUN, *NOT_RUN]) == sorted(EXAMPLES)
    for file, _, test in (reason.partition("::") for reason in NOT_RUN.values()):
        assert not test or f"def {test}" in (CHECKOUT / "tests" / file).read_text(), test


@runs(
    "getting-started.md#add-documents",
    "getting-started.md#ask-from-the-terminal",
    "getting-started.md#call-the-api",
)
def test_the_first_steps(steps, server, project, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/refunds.md").write_text(shop.REFUNDS)
    (tmp_path / "faq.pdf").write_bytes(pdf_bytes(["We open at nine."]))
    swap = {LOCAL_URL: server.url, "sk_…": project.credential}

    printed = Terminal(tmp_path, {}).run(*steps, "echo $PROJECT", swap=swap)

    assert "Indexed 2 files" in printed
    assert "[1] Refund policy" in printed
    assert printed.split()[-1] == project.id


@runs("curated-answers.md#curated-answers")
def test_curating_an_answer(example, terminal, project):
    terminal.run(example)
    assert project.ask("Can I call you?").text == "Call us on 555 0100."


@runs("answers.md#answers")
def test_raising_the_threshold(example, terminal):
    assert json.loads(terminal.run(example))["confidence_threshold"] == 0.5


@runs("widget.md#change-the-widgets-appearance")
def test_the_appearance(example, terminal):
    assert json.loads(terminal.run(example))["name"] == "Tea guide"


@runs("widget.md#identify-signed-in-visitors")
def test_a_signed_identity(example, project):
    secret, user = identities.create_secret(project), SimpleNamespace(id=4711)
    token = run_python(example, jwt=jwt, time=time, user=user, IDENTITY_SECRET=secret).token
    project.visitor().ask("Hello", headers={"x-visitor-identity": token})
    assert '"4711"' in project.get("/v1/conversations", project_id=project.id).text


@runs("handoff.md#turn-it-on")
def test_turning_handoff_on(example, terminal):
    changed = json.loads(terminal.run(example))
    assert changed["handoff_enabled"]
    assert changed["handoff_recipients"] == ["support@example.com"]


@runs("embeds.md#use-embeds-from-a-client", "embeds.md#use-embeds-from-a-client/2")
def test_embeds(steps, terminal, project):
    shop.stock_for_embeds(project)
    ask, read = steps
    stream = terminal.run(ask, "echo $VISITOR_TOKEN")
    ids = {"VISITOR_TOKEN": stream.split()[-1], "EMBED_ID": events_in(stream)["embed"]["embed_id"]}
    wait_for(lambda: "knowledge_search" in terminal.run(read, **ids), "the embed to be finished")


@runs("sources.md#add-a-site", "sources.md#find-out-why-a-page-is-missing")
def test_a_crawl_and_its_report(steps, terminal, project, site):
    site.pages["/docs/"] = page("Refunds", "You can return any order.", "/docs/gone")
    crawl, report = steps
    assert "Indexed 1 page" in terminal.run(crawl, swap={"https://example.com": site.url})
    (entry,) = json.loads(terminal.run(report, SOURCE=project.list("sources")[0]["id"]))["items"]
    assert entry["url"] == f"{site.url}/docs/gone"


@runs("sources.md#add-a-site/2")
def test_a_sitemap(example, terminal, project, site):
    site.pages["/hours"] = page("Hours", "We open at nine.")
    sitemap = f"<urlset><url><loc>{site.url}/hours</loc></url></urlset>"
    site.pages["/sitemap.xml"] = plain(sitemap, "application/xml")
    created = json.loads(terminal.run(example, swap={"https://example.com": site.url}))
    assert Source(project, created["id"]).settled().counts == {"added": 1}


@runs("sources.md#when-most-of-a-source-disappears")
def test_confirming_a_removal(example, terminal, project, site):
    site.pages["/"] = page("Hours", "We open at nine.")
    source = project.crawl(site.url)
    site.pages.clear()
    printed = terminal.run(example, swap={"sync_…": source.sync().run["id"]}, SOURCE=source.id)
    assert json.loads(printed)["document_count"] == 0


@runs("sources.md#notion")
def test_notion(example, project, shared_notion):
    shared_notion.reset()
    page_id = shared_notion.page("Help", "We open at nine.")["id"].replace("-", "")
    body = swapped(example, {"ntn_…": shared_notion.token, "0123456789abcdef" * 2: page_id})
    assert project.add_source(**json.loads(body)).settled().counts == {"added": 1}


@runs("sources.md#google-docs")
def test_google_docs(example, project, shared_drive):
    shared_drive.reset()
    folder = shared_drive.folder("Help")
    shared_drive.document("Hours", "We open at nine.", folder)
    key = {r'"{\"type\": \"service_account\", …}"': json.dumps(shared_drive.key_file())}
    body = swapped(example, {**key, "1AbC…": folder["id"]})
    assert project.add_source(**json.loads(body)).settled().counts == {"added": 1}


@runs("documents.md#upload-a-file-or-add-a-text")
def test_adding_a_text(example, terminal, project):
    project.settled(json.loads(terminal.run(example)))
    assert "at nine" in project.ask("When do you open?").text


@runs("documents.md#tags")
def test_tags(example, terminal, project, refunds):
    terminal.run(example, DOCUMENT=refunds["id"])
    (tag,) = project.list("tags")
    assert [one["id"] for one in project.list("documents", tag_id=tag["id"])] == [refunds["id"]]


@runs("evaluation.md#scoring-replies", "evaluation.md#scoring-replies/2")
def test_an_evaluation_of_replies(steps, terminal, project):
    questions, command = steps
    project.add_text("Refund policy", "You can return any order within 30 days.")
    (folder := terminal.folder / "my-questions").mkdir()
    (folder / "questions.jsonl").write_text(questions)
    assert re.search(
        r"All +4 +(50|100)\.0%", terminal.run(command, swap={"sk_…": project.credential})
    )


@runs(
    "evaluation.md#a-set-with-its-own-documents",
    "evaluation.md#scoring-search",
    "evaluation.md#scoring-search/2",
)
def test_an_evaluation(steps, terminal, project):
    corpus, questions, command = steps
    (folder := terminal.folder / "my-set").mkdir()
    (folder / "corpus.jsonl").write_text(corpus)
    (folder / "questions.jsonl").write_text(questions)
    assert re.search(r"nDCG@10\W+1\.0", terminal.run(command, swap={"sk_…": project.credential}))


@runs("checks.md#checks")
def test_adding_a_check(example, terminal, refunds):
    assert "1 of 1 check" in terminal.run(example, "citewell check")


@runs("checks.md#run-them-in-ci", "checks.md#run-them-in-ci/2")
def test_checks_in_ci(steps, terminal, tmp_path):
    checks, commands = steps
    (tmp_path / "checks.csv").write_text(checks)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/refunds.md").write_text(shop.REFUNDS)
    assert "2 of 2 checks passed" in Terminal(tmp_path, terminal.variables).run(commands)
    assert "<testsuite" in (tmp_path / "checks.xml").read_text()


@runs("api.md#ask-a-question", "insights.md#export-conversations")
def test_a_question_and_its_export(steps, terminal, refunds):
    events = events_in(terminal.run(*steps))
    assert events["citations"]["items"][0]["document_id"] == refunds["id"]
    rows = csv.reader((terminal.folder / "conversations.csv").read_text().splitlines())
    assert any("How long do refunds take?" in row for row in rows)


@runs("api.md#repeat-a-call-safely")
def test_a_repeated_call(example, terminal, project):
    assert terminal.run(example) == terminal.run(example)
    assert len(project.list("tags")) == 1


@runs("privacy.md#private-mode")
def test_private_mode(example, terminal):
    assert json.loads(terminal.run(example))["privacy_mode"] == "PRIVACY_MODE_PRIVATE"


@runs("clients.md#openais-protocol")
def test_openais_client(example, server, project, refunds, capsys):
    run_python(swapped(example, {LOCAL_URL: server.url}), SECRET_KEY=project.credential)
    *answer, citations = capsys.readouterr().out.splitlines()
    assert "30 days" in " ".join(answer)
    assert refunds["id"] in citations


@runs("clients.md#mcp")
def test_the_settings_of_an_mcp_client(example, server, project):
    settings = json.loads(swapped(example, {LOCAL_URL: server.url, "sk_…": project.credential}))
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    tools = ok(server.http.post(**settings["mcpServers"]["docs"], json=message))["result"]["tools"]
    assert [tool["name"] for tool in tools] == ["ask", "search", "fetch"]


@runs("webhooks.md#webhooks")
def test_adding_a_webhook(example, terminal, project, receiver):
    secret = json.loads(terminal.run(example, swap={"https://example.com": receiver.url}))["secret"]
    project.update(handoff_enabled=True)
    visitor, message = project.visitor(), {"email": "visitor@example.com", "message": "Call me."}
    token = {"x-visitor-token": visitor.ask("Hello")["conversation"]["visitor_token"]}
    ok(visitor.request("POST", "/v1/visitor/handoffs", headers=token, json=message))
    (event,) = wait_for(lambda: receiver.events(secret), "the webhook")
    assert event["type"] == "handoff.created"


@runs("webhooks.md#verify-a-request")
def test_verifying_a_webhook(example, project, receiver):
    _, secret = register(project, receiver)
    project.add_text("Hours", "We open at nine.")
    (request,) = wait_for(lambda: receiver.requests, "the webhook")
    received = {"body": request.body, "headers": request.headers}
    event = run_python(swapped(example, {"whsec_…": secret}), **received).event
    assert event["type"] == "document.indexed"


@runs("skills.md#skills", "applications.md#turn-it-on")
def test_skills_that_need_no_settings(steps, terminal, project):
    terminal.run(*steps)
    assert {"drafting", "application"} <= {skill["kind"] for skill in project.list("skills")}


@runs(
    "example-shop.md#start-the-shop",
    "example-shop.md#give-the-assistant-the-shops-api",
    "example-shop.md#test-a-skill",
    "example-shop.md#test-a-skill/2",
    "example-shop.md#ask-as-a-customer",
)
def test_the_example_shop(steps, terminal):
    (terminal.folder / ".venv").symlink_to(Path(sys.prefix))
    (terminal.folder / "examples").symlink_to(CHECKOUT / "examples")
    start, *rest = steps
    port = free_port()
    wait = "trap 'kill %1' EXIT; curl --retry 60 --retry-connrefused --retry-delay 1 127.0.0.1:8090"
    swap = {"examples.shop &": f"examples.shop --port {port} &", ":8090": f":{port}"}

    printed = terminal.run(start, f"{wait} >/dev/null", *rest, swap=swap)

    assert "list_orders\nget_order\ntrack_parcel\ncancel_order\nlist_stores\n" in printed
    for expected in "Sencha", "You have no order 1001", "RESULT_TYPE_PLACE":
        assert expected in printed


@runs("http-tools.md#add-an-http-tool")
def test_an_http_tool(example, terminal, project):
    with ExampleShop(project) as tea_shop:
        terminal.run(example, swap={"https://shop.example": tea_shop.url, "your-api-key": API_KEY})
        tested = only_skill(project, "http").test({"number": 1001}, subject="customer-1")
    assert "Status" in tested["model_text"], tested


@runs(
    "connected-skills.md#mcp-tools",
    "connected-skills.md#web-search",
    "connected-skills.md#web-search/2",
    "connected-skills.md#image-generation",
)
def test_skills_that_call_a_service(steps, terminal, project):
    mcp, searxng, brave, pictures = steps
    api = mcp.splitlines()[0]
    with TeaRoom() as room, FakeSearch() as search, FakeImages() as images:
        terminal.run(mcp, swap={"https://mcp.example.com/mcp": room.url, "Bearer …": MCP_SECRET})
        assert "tins" in only_skill(project, "mcp").test({"tea": "Assam"})["model_text"]

        for engine, swap in (
            (searxng, {"https://search.example.com": search.url}),
            (brave, {"https://api.search.brave.com": search.url, "…": BRAVE_KEY}),
        ):
            terminal.run(api, engine, swap=swap)
            skill = only_skill(project, "web_search")
            assert skill.test({"query": "tea"})["results"]
            ok(project.delete(skill.path))

        swap = {"https://api.openai.com": images.url, "sk-…": IMAGE_KEY}
        terminal.run(api, pictures, swap=swap)
        assert only_skill(project, "image_generation").test({"prompt": "A teapot"})["results"]


@needs_bubblewrap
@runs("code-runs.md#turn-it-on/2", "code-runs.md#run-from-a-client")
def test_a_code_run(steps, terminal, project):
    turn_on, run = steps
    assert "The sandbox runs python" in terminal.run(turn_on)
    project.add_text("Developers", shop.DEVELOPERS.replace(shop.CODE, "print(6 * 7)"))
    chat = Keyholder(project).chat()
    code = chat.results(chat.ask(shop.CODE_QUESTION))[1]["code"]

    stream = terminal.run(run, EMBED_ID=code.id, VISITOR_TOKEN=chat.visitor.token)

    first, *_, last = map(json.loads, re.findall("data: (.+)", stream))
    assert first["output"]["text"].startswith("42")
    assert last["done"]["exit_code"] == 0


@runs("contributing.md#add-a-kind-of-source")
def test_a_new_kind_of_source(example, site):
    items = [{"url": f"{site.url}/{name}", "title": name, "text": "It is open."} for name in "ab"]
    site.pages["/feed"] = plain(json.dumps({"items": items}))
    feed = run_python(example).Feed(url=f"{site.url}/feed", max_pages=1)
    with closing(Fetcher(AddressGuard(["127.0.0.1"]), time.sleep)) as http:
        found, skipped = feed.read(SimpleNamespace(http=http, known=lambda key: None))
    assert (found.key, skipped.key) == (items[0]["url"], items[1]["url"])
    assert b"It is open." in found.content.data
    assert "The page limit of 1 was reached" in skipped.detail


@runs("contributing.md#add-a-kind-of-skill")
def test_a_new_kind_of_skill(example):
    kind = run_python(example).KIND
    (tool,) = kind.tools(SimpleNamespace(name="clock", title="Clock", description="The time."))
    assert "utc" in anyio.run(tool.run, None).data


@runs("members.md#reset-a-password")
def test_resetting_a_password(example, terminal, server):
    email = server.owner.colleague("VIEWER").email
    password = terminal.run(example, swap={"person@example.com": email}).splitlines()[1].strip()
    ok(server.http.post("/auth/login", json={"email": email, "password": password}))


@runs("operations.md#back-up-restore-and-move")
def test_a_backup_and_its_restore(example, terminal, refunds):
    backed_up, restored = re.findall(r"holds (\d+ project.*)", terminal.run(example))
    assert backed_up == restored


@runs("operations.md#with-docker-compose")
def test_the_secrets_for_docker_compose(example, tmp_path):
    shutil.copytree(CHECKOUT / "deploy", tmp_path / "deploy", ignore=shutil.ignore_patterns(".env"))
    Terminal(tmp_path, {}).run(example, swap={"chat.example.com": "127.0.0.1"})
    assert "CITEWELL_PUBLIC_URL=https://127.0.0.1" in (tmp_path / "deploy/.env").read_text()
