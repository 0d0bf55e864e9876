"""What a model may write as an application, and how its edits are stored."""

import pytest

from tests.support import applications
from tests.support.applications import FILES, STEPS_OF_TEN, listed
from tests.support.keyholder import PRIVATE, Keyholder

PAGE = {"index.html": "<h1>Tea</h1>"}
REFUSED = [
    ({"src/App.tsx": ""}, "needs a build"),
    ({"package.json": "{}"}, "needs a build"),
    ({"main.js": 'import {\n  useState,\n} from "react";'}, "package react, so it needs a build"),
    ({"a.html": '<script type="module">import "lodash"</script>'}, "needs a build"),
    ({"server.py": ""}, "needs a back end"),
    ({"server.js": 'const express = require("express");'}, "needs a back end"),
    ({"server.js": 'import http from "node:http";'}, "needs a back end"),
    ({"a.html": '<script src="https://cdn.example.com/a.js"></script>'}, "only its own files"),
    ({"a.html": '<link rel="stylesheet" href="lost.css">'}, "lost.css, which is none"),
    ({"src/a.js": 'export * from "./b.js";', "b.js": ""}, "./b.js, which is none"),
    *(({path: ""}, "must be relative") for path in ("../a.js", "/a.js", "a//b.js", "a\\b.js")),
    ({"a.js\n": ""}, "must be relative"),
    ({"a.exe": ""}, "must end in one of"),
    ({"a.txt": "a" * 80_000}, "80,000 characters"),
    ({f"{number}.js": "" for number in range(40)}, "too many items: the most is 40"),
]


def test_what_a_browser_could_not_run_is_refused_with_the_reason(project):
    skill = applications.turn_on(project)

    def error_for(files, **fields):
        return skill.test({"name": "Tea", "files": files, **fields}, tool="app_create")["error"]

    for files, reason in REFUSED:
        assert reason in error_for(listed(PAGE | files)), files
    assert "given twice" in error_for(listed(PAGE) * 2)
    assert "entry point" in error_for(listed(PAGE), entrypoint="lost.html")
    talk_of_imports = {"a.js": '// import "react"\nconst text = `Made from "tea"`;'}
    assert error_for(listed(PAGE | talk_of_imports)) == ""


@pytest.fixture
def chat(project):
    applications.turn_on(project)
    project.update(privacy_mode=PRIVATE)
    return Keyholder.on_the_site(project).chat()


def files_of(chat, application_id):
    """By path, as the manifest names them."""
    fields = chat.latest(application_id).fields
    children = {child.id: child for child in chat.children(application_id)}
    references = *fields["file_refs"], *fields["asset_refs"]
    return {one["path"]: children[one["embed_id"]] for one in references}


def test_an_edit_is_stored_whole_or_not_at_all(chat, vendor):
    application = applications.create(chat, vendor)
    first = files_of(chat, application.id)
    assert {path: file.content for path, file in first.items()} == FILES
    assert all(file.preview["path"] == path for path, file in first.items())
    assert application.fields["entrypoints"] == ["index.html", "help/about.html"]
    assert [one["path"] for one in application.fields["asset_refs"]] == [*FILES][-2:]

    def edit(**changes):
        applications.will_edit(vendor, **changes)
        answer = chat.ask(applications.CHANGE)
        return chat.latest(answer["embed"].embed_id).preview

    stray = {"path": "classic.js", "diff": "@@\n-There is no such line.\n+Nor this.\n"}
    assert "diff of classic.js" in edit(diffs=[STEPS_OF_TEN, stray])["error"]
    assert "clock.js, which is none" in edit(remove=["src/lib/clock.js"])["error"]
    assert "teas.json exists" in edit(add=listed({"teas.json": "[]"}))["error"]
    assert chat.latest(application.id).embed.version == 1

    added = {"notes.md": "Steep it."}
    call = edit(diffs=[STEPS_OF_TEN], add=listed(added), remove=["help/about.html"])

    assert call["cards"] == [application.id]
    edited, second = chat.latest(application.id), files_of(chat, application.id)
    assert (edited.embed.version, edited.fields["entrypoints"]) == (2, ["index.html"])
    assert second.keys() == FILES.keys() - {"help/about.html"} | added.keys()
    assert [path for path, file in second.items() if file.embed.version > 1] == ["src/lib/clock.js"]
    assert "step = 10;" in second["src/lib/clock.js"].content
    assert "no file help/about.html" in edit(remove=["help/about.html"])["error"]
