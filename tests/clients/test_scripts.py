"""The grpcurl scripts, run from a copy outside the checkout."""

import csv
import hashlib
import io
import json
import os
import signal
import subprocess

import pytest

from tests.clients.packages import run
from tests.support.api import PASSWORD
from tests.support.site import Site, page

pytestmark = pytest.mark.xdist_group("go")

AWKWARD = '-n "Tea" \\ $(touch x) `id` ${HOME} %s é'


@pytest.fixture
def script(installed, server):
    folder = installed("grpcurl").folder

    def script(name, *arguments, key="", **options):
        variables = {"CITEWELL_URL": server.url, "CITEWELL_API_KEY": key} | options
        return run(folder / f"{name}.sh", *arguments, cwd=folder, **variables)

    return script


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_scenario(script, member, file):
    token = script("sign-in", member.email, input=PASSWORD).stdout.strip()

    def printed(*arguments, **options):
        return json.loads(script(*arguments, key=token, **options).stdout)

    project = printed("create-project", AWKWARD, CITEWELL_REQUEST_ID="r1")
    assert project["name"] == AWKWARD
    assert printed("create-project", AWKWARD, CITEWELL_REQUEST_ID="r1") == project
    project_id = project["id"]

    document = printed("upload", project_id, file)
    assert document["contentDigest"] == hashlib.sha256(file.read_bytes()).hexdigest()
    with Site({"/": page("Hours", "The shop opens at nine every day.")}) as site:
        assert printed("add-source", project_id, site.url, "5")["crawl"]["maxPages"] == 5
        assert lines(script("watch-ingestion", project_id, key=token))[-1]["done"]["ready"] == 2

    key = printed("mint-key", project_id, "publishable", AWKWARD, "4")
    answer = script("ask", "Can I return an order?", key=key["key"]).stdout
    assert "within 30 days" in answer
    assert answer.endswith("\n[1] Refund policy\n")
    unanswered = {"Who won the 1998 marathon?", "How do volcanoes form?", f"Define {AWKWARD}"}
    for question in unanswered:
        script("ask", question, key=key["key"])
    assert "ERROR_REASON_RATE_LIMITED" in script("ask", "Hi", key=key["key"], check=False).stderr

    gaps = lines(script("list-gaps", project_id, "1", key=token))
    assert {gap["question"] for gap in gaps} == unanswered
    assert len(lines(script("export", project_id, key=token))) == 4
    rows = csv.reader(io.StringIO(script("export", project_id, "csv", key=token).stdout))
    assert any(f"Define {AWKWARD}" in row for row in rows)

    assert printed("revoke-key", project_id, key["id"])["revokeTime"]
    refused = script("ask", "Hi", key=key["key"], check=False)
    assert (bool(refused.returncode), refused.stdout) == (True, "")
    assert "ERROR_REASON_UNAUTHENTICATED" in refused.stderr


def test_a_skill_is_added_and_its_write_is_sent_once_confirmed(script, project, receiver):
    parameters = {"type": "object", "properties": {"note": {"type": "string"}}}
    identity = {"identity_place": "IDENTITY_PLACE_BODY", "identity_name": "customer"}
    http = {"method": "POST", "url": receiver.url, "parameters": parameters, **identity}
    skill, key = json.dumps({"kind": "http", "http": http}), project.member.credential
    skill_id = json.loads(script("add-skill", project.id, key=key, input=skill).stdout)["id"]

    call = "test-skill", skill_id, json.dumps({"note": AWKWARD}), "", "u1"
    shown = json.loads(script(*call, key=key).stdout)
    assert not shown["ran"]
    assert json.loads(json.loads(shown["request"])["body"]) == {"note": AWKWARD, "customer": "u1"}
    assert json.loads(script(*call, "--confirmed", key=key).stdout)["ran"]

    asked = {"key": project.create_key("PUBLISHABLE"), "CITEWELL_VISITOR_IDENTITY": "unsigned"}
    assert "identity" in script("ask", "Hi", check=False, **asked).stderr


def test_a_watch_prints_at_once_and_ends_when_it_is_interrupted(installed, server, project):
    command = installed("grpcurl").folder / "watch-ingestion.sh", project.id, "--follow"
    variables = os.environ | {"CITEWELL_URL": server.url, "CITEWELL_API_KEY": project.credential}
    with subprocess.Popen(
        command, env=variables, stdout=subprocess.PIPE, start_new_session=True
    ) as watch:
        assert json.loads(watch.stdout.readline())["progress"]["ready"] == 0
        os.killpg(watch.pid, signal.SIGTERM)
        assert watch.stdout.read() == b""


def test_a_mistake_is_named_before_anything_is_sent(script):
    def complaint(*arguments, key="sk_1"):
        done = script(*arguments, key=key, check=False, CITEWELL_URL="http://127.0.0.1:0")
        assert done.returncode
        return done.stderr

    assert "a public key may not" in complaint("list-gaps", "proj_1", key="pub_1")
    assert "Usage: revoke-key.sh PROJECT_ID KEY_ID" in complaint("revoke-key", "proj_1")
    assert "no readable file at absent.md" in complaint("upload", "proj_1", "absent.md")
