"""Adding, changing and deleting skills, which is the same for every kind."""

import uuid

import grpc
import pytest

from citewell.v1 import admin_service_pb2_grpc, skill_pb2
from tests.support import shop
from tests.support.api import error_of, ok
from tests.support.fake_service import leaks
from tests.support.site import Site

SECRET = "Bearer sesame-0123456789"
PARAMETERS = {
    "type": "object",
    "properties": {"fields": {"type": "string", "maxLength": 20, "default": None}},
}


@pytest.fixture
def url(site):
    return f"{site.url}/orders"


@pytest.fixture
def create(project, url):
    usual = {"kind": "http", "http": {"url": url}}
    return lambda **fields: project.post(f"{project.path}/skills", **usual | fields)


def test_a_skill_reads_back_as_it_was_given_and_changes_field_by_field(project, url):
    settings = {
        "method": "POST",
        "url": url,
        "parameters": PARAMETERS,
        "query_parameters": ["fields"],
        "headers": {"X-Version": "2"},
        "secret_header": "X-Key",
        "identity_place": "IDENTITY_PLACE_BODY",
        "identity_name": "customer",
        "writes": False,
        "result": {
            "type": "RESULT_TYPE_SHEET",
            "items_path": "orders",
            "fields": [{"name": "Number", "path": "id"}],
        },
        "time_limit_seconds": 5,
    }
    skill = project.add_skill("http", settings, name="orders", title="Your orders")
    first = skill.read()
    assert (first["http"], first["enabled"], first["has_secret"]) == (settings, True, False)
    assert "chat model" in first["unavailable_reason"]
    schema = PARAMETERS | {"required": []}
    assert first["tools"] == [
        {"name": "orders", "parameters": schema, "writes": False, "needs_identity": True}
    ]
    assert project.list("skills") == [first] == [skill.update(**first)]

    changed = skill.update(enabled=False, http={"headers": {}, "time_limit_seconds": 0})
    assert changed["http"] == settings | {"headers": {}, "time_limit_seconds": 20}
    assert (changed["enabled"], changed["title"]) == (False, "Your orders")
    error_of(project.patch(skill.path, title="Late", etag=first["etag"]), 409, "CONFLICT")

    def masked(mask):
        body = {"title": "Masked", "http": {"url": f"{url}/all"}}
        return project.request("PATCH", skill.path, params={"update_mask": mask}, json=body)

    after = ok(masked("http.url"))
    assert (after["title"], after["http"]) == (
        "Your orders",
        changed["http"] | {"url": f"{url}/all"},
    )
    assert "inside a setting" in error_of(masked("http.result.type"), 400, "INVALID_ARGUMENT")
    assert "writes" not in ok(masked("http"))["http"]

    ok(project.delete(skill.path))
    error_of(project.get(skill.path), 404, "NOT_FOUND")
    log = ok(project.member.get("/v1/audit-log", project_id=project.id))["items"]
    assert [(one["action"], [it["field"] for it in one["changes"]]) for one in log[2:5]] == [
        ("skill.updated", ["http.url"]),
        ("skill.updated", ["enabled", "http.headers", "http.time_limit_seconds"]),
        ("skill.created", []),
    ]
    assert (log[0]["action"], log[0]["target"]) == ("skill.deleted", "orders")


def test_deleting_a_project_deletes_its_skills(server, project, url):
    def stored():
        return server.sql("SELECT id FROM skill WHERE project_id = :id", id=project.id)

    project.add_skill("http", {"url": url})
    assert len(stored()) == 1
    ok(project.member.delete(project.path))
    assert len(stored()) == 0


def test_kinds_say_why_they_cannot_run(project):
    def http():
        return next(kind for kind in project.list("skill-kinds") if kind["id"] == "http")

    assert "chat model" in http()["unavailable_reason"]
    project.update(chat_provider="openai")
    assert (http()["unavailable_reason"], http()["repeatable"]) == ("", True)


def test_a_secret_is_never_shown_and_never_follows_a_skill_to_another_origin(server, project, url):
    skill = project.add_skill("http", {"url": url}, secret=SECRET)
    replies = [skill.update(http={"url": f"{url}/open"}), skill.update(**skill.read())]
    assert [reply["has_secret"] for reply in replies] == [True, True]
    replies += [project.list("skills"), ok(project.member.get("/v1/audit-log"))]
    assert leaks(server, ["sesame"], replies) == []

    with Site() as other:
        assert not skill.update(http={"url": other.url})["has_secret"]
    assert skill.update(http={"url": url}, secret=SECRET)["has_secret"]
    assert not skill.update(secret="")["has_secret"]


def test_bad_skills_are_refused_with_their_cause(project, url, create):
    skill = project.add_skill("http", {"url": url}, name="taken")
    before = project.list("skills")
    for fields, cause in [
        ({"kind": "magic"}, "kind must be one of"),
        ({"name": "Look up"}, "a-z"),
        ({"name": "ask_visitor"}, "reserved"),
        ({"title": "x" * 101}, "title is too long"),
        ({"secret": "one\ntwo"}, "secret holds"),
        ({"colour": "red"}, "no field 'colour'"),
        ({"http": {"uri": url}}, "no field 'uri'"),
        ({"http": {}}, "http.url is not valid"),
        ({"http": None, "code_run": {}}, "no settings for code_run"),
    ]:
        assert cause in error_of(create(**fields), 400, "INVALID_ARGUMENT")
    assert "named taken" in error_of(create(name="taken"), 409, "ALREADY_EXISTS")
    changed_kind = project.patch(skill.path, kind="mcp")
    assert "cannot be changed" in error_of(changed_kind, 400, "INVALID_ARGUMENT")
    with Site(host="127.0.0.2") as unlisted:
        moved = {"url": unlisted.url}
        for refused in create(http=moved), project.patch(skill.path, http=moved):
            assert "ALLOW_PRIVATE_NETWORKS" in error_of(refused, 400, "ADDRESS_NOT_ALLOWED")
    assert project.list("skills") == before


def test_a_project_has_up_to_forty_skills_and_a_repeat_adds_none(project, url, create):
    repeat = {"params": {"request_id": str(uuid.uuid4())}}
    repeat["json"] = {"kind": "http", "http": {"url": url, "parameters": PARAMETERS}}
    first, second = (ok(project.request("POST", f"{project.path}/skills", **repeat)) for _ in "12")
    assert first == second
    for number in range(39):
        ok(create(name=f"tool_{number}"))
    assert "40 skills" in error_of(create(name="more"), 413, "TOO_LARGE")

    page = ok(project.get(f"{project.path}/skills", page_size=39))
    assert page["items"][0] == first
    assert [one["name"] for one in project.list("skills", page_token=page["next_page_token"])] == [
        "tool_38"
    ]


def test_a_projects_tools_are_few_and_have_names_of_their_own(project, url, create):
    def server_with(name, count):
        tools = [{"name": f"t{number}"} for number in range(count)]
        return create(kind="mcp", name=name, http=None, mcp={"url": url, "tools": tools})

    for name in "a", "b", "c", "d":
        ok(server_with(name, 25))
    assert "100 tools" in error_of(server_with("e", 1), 413, "TOO_LARGE")
    assert "named a_t0" in error_of(create(name="a_t0"), 409, "ALREADY_EXISTS")
    project.add_skill("code_run")
    second = create(kind="code_run", name="again", http=None)
    assert "one skill of the kind" in error_of(second, 409, "ALREADY_EXISTS")


def test_changing_skills_forgets_cached_answers(project, url):
    def hits():
        replies = [project.ask(shop.REFUND_QUESTION, include_trace=True) for _ in range(2)]
        return [reply["trace"]["cache_hit"] for reply in replies]

    project.add_text("Refund policy", shop.REFUNDS)
    assert hits() == [False, True]
    skill = project.add_skill("http", {"url": url})
    assert hits() == [False, True]
    ok(project.delete(skill.path))
    assert hits() == [False, True]


def test_a_schema_that_json_could_not_return_is_refused_over_grpc(server, project, url, create):
    def nested(levels):
        return {"not": nested(levels - 1)} if levels > 1 else {}

    def create_with(name, schema):
        skill = skill_pb2.Skill(kind="http", name=name, http={"url": url})
        skill.http.parameters.update({"type": "object", **schema})
        with server.channel() as channel:
            admin_service_pb2_grpc.AdminServiceStub(channel).CreateSkill(
                skill_pb2.CreateSkillRequest(project_id=project.id, skill=skill),
                metadata=[("authorization", f"Bearer {project.credential}")],
            )

    create_with("deepest", nested(20))
    for schema, cause in (nested(21), "20 levels"), ({"maximum": float("nan")}, "NaN"):
        with pytest.raises(grpc.RpcError, match=cause):
            create_with("refused", schema)
    (listed,) = project.list("skills")
    assert listed["http"]["parameters"] == {"type": "object", **nested(20)}
    assert ok(create(**listed | {"name": "copy"}))["http"] == listed["http"]
