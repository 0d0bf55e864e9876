"""Turning the operations of an OpenAPI description into skills."""

import copy
import json
import random

import pytest
import yaml

from citewell.app import bundled
from citewell.errors import InvalidArgumentError
from citewell.skills.openapi.operations import read_operations
from tests.support.api import error_of, ok
from tests.support.site import Site, plain, redirect

DESCRIPTION = """\
openapi: 3.0.3
servers:
  - url: https://{region}.shop.example/v1/
    variables: {region: {default: eu}}
security: [{query: []}, {key: []}]
paths:
  /customers/{customer}/orders/{id}:
    parameters:
      - {name: customer, in: path, x-citewell-identity: true}
      - {name: id, in: path, schema: {type: string}}
    put:
      operationId: replaceHTTPOrder
      summary: Change an order
      parameters:
        - {name: id, in: path, description: Its number., schema: {type: integer}}
        - {name: country, in: query, schema: {enum: [NO, 007, 2031-05-01]}}
        - {name: tags, in: query, explode: false, schema: {type: array}}
        - {name: filter, in: query, style: deepObject, schema: {type: object}}
        - {name: X-Version, in: header, required: true, schema: {default: 2}}
        - {name: X-Trace, in: header, schema: {type: string}}
      requestBody: {$ref: "#/components/requestBodies/Order"}
      responses:
        200: {content: {application/json: {schema: {type: array}}}}
components:
  securitySchemes:
    query: {type: apiKey, in: query, name: key}
    key: {type: apiKey, in: header, name: X-Key}
  requestBodies:
    Order:
      content:
        text/xml:
        application/merge-patch+json: {schema: {$ref: "#/components/schemas/Order"}}
  schemas:
    Stored:
      required: [created]
      properties:
        created: {type: string, readOnly: true}
        note: &text {type: string, nullable: true, example: Thanks}
    Order:
      allOf:
        - $ref: "#/components/schemas/Stored"
        - required: [count]
          properties:
            count: {type: integer, minimum: 0, exclusiveMinimum: true}
            gift: {<<: *text, maxLength: 20}
            replaces: {$ref: "#/components/schemas/Order"}
"""


@pytest.fixture
def read(project):
    return lambda **request: project.post(f"{project.path}/read-openapi", **request)


def described(paths, **more):
    servers = [{"url": "https://shop.example"}]
    return json.dumps({"openapi": "3.1.0", "servers": servers, "paths": paths, **more})


def with_body(schema, media_type="application/json"):
    return {"post": {"requestBody": {"content": {media_type: {"schema": schema}}}}}


def test_an_operation_becomes_a_skill_that_can_be_created(project, read, site):
    (operation,) = ok(read(document=DESCRIPTION))["operations"]
    skill = operation["skill"]

    assert operation["label"] == "PUT /customers/{customer}/orders/{id}"
    assert (skill["name"], skill["title"]) == ("replace_http_order", "Change an order")
    assert skill["http"] == {
        "method": "PUT",
        "url": "https://eu.shop.example/v1/customers/{customer}/orders/{id}",
        "parameters": {
            "type": "object",
            "properties": {
                "id": {"type": "integer", "description": "Its number."},
                "country": {"enum": ["NO", "007", "2031-05-01"]},
                "tags": {"type": "string", "description": "Values separated by commas."},
                "count": {"type": "integer", "exclusiveMinimum": 0},
                "gift": {"type": ["string", "null"], "maxLength": 20},
                "note": {"type": ["string", "null"]},
            },
            "required": ["id", "count"],
        },
        "query_parameters": ["country", "tags"],
        "headers": {"X-Version": "2", "Content-Type": "application/merge-patch+json"},
        "secret_header": "X-Key",
        "identity_place": "IDENTITY_PLACE_PATH",
        "identity_name": "customer",
        "result": {"type": "RESULT_TYPE_SHEET", "items_path": "", "fields": []},
        "time_limit_seconds": 20,
    }
    from_windows = "\ufeff" + DESCRIPTION.replace("\n", "\r\n")
    assert ok(read(document=from_windows))["operations"] == [operation]
    assert project.list("skills") == []

    (here,) = ok(read(document=DESCRIPTION, base_url=site.url))["operations"]
    created = ok(project.post(f"{project.path}/skills", **here["skill"]))
    assert created["http"]["url"] == site.url + "/customers/{customer}/orders/{id}"


def test_an_operation_that_cannot_be_a_skill_says_why_and_stops_no_other(read):
    def needing(place, **more):
        return {"get": {"parameters": [{"name": "a", "in": place, "required": True, **more}]}}

    def fanning_out(level):
        return {"properties": {name: {"$ref": f"#/levels/{level + 1}"} for name in "abcdefghij"}}

    own = {"required": ["next"], "properties": {"next": {"$ref": "#/own"}}}
    problems = {
        "/file": (with_body({"$ref": "other.yaml#/Order"}), "Bundle"),
        "/missing": (with_body({"$ref": "#/nothing"}), "lacks"),
        "/circle": ({"$ref": "#/paths/~1circle"}, "circle"),
        "/own": (with_body({"$ref": "#/own"}), "holds itself"),
        "/wide": (with_body({"$ref": "#/levels/0"}), "20,000 characters"),
        "/form": (with_body({}, "multipart/form-data"), "not JSON"),
        "/list": (with_body({"type": "array"}), "not one object"),
        "/header": (needing("header", schema={}), "no argument may set"),
        "/cookie": (needing("cookie", schema={}), "cookie parameter a"),
        "/head": ({"head": {}}, "http.method"),
        "/{undeclared}": ({"get": {}}, "no property undeclared"),
        "/shape": ({"get": {"parameters": "none"}}, "operation's “parameters”"),
        "/relative": ({"get": {"servers": [{"url": "/v2"}]}}, "Give the API's address"),
    }
    paths = {path: item for path, (item, _) in problems.items()}
    paths |= {f"/{name}": {"get": {"operationId": "askVisitor"}} for name in "ab"}
    levels = [*map(fanning_out, range(6)), {}]

    *refused, first, second = ok(read(document=described(paths, own=own, levels=levels)))[
        "operations"
    ]

    for operation, (path, (_, cause)) in zip(refused, problems.items(), strict=True):
        assert operation["label"].endswith(path)
        assert cause in operation["problem"]
        assert "skill" not in operation
    assert [one["skill"]["name"] for one in (first, second)] == ["ask_visitor_2", "ask_visitor_3"]


def test_a_description_that_cannot_be_read_says_why(read):
    for document, cause in [
        ("", "exactly one"),
        ("Dear shop,", "no `openapi` field"),
        ('swagger: "2.0"', "version 2.0"),
        ('{"openapi": "3.1.0",\n}', "at line"),
        ("info: {title: Chá-Chá-Chá}\n\tpaths:", r"at line 2, near '\tpaths:'"),
        ("openapi: !!python/name:os.getcwd", "at line 1, near 'openapi: !!python"),
        ('{"openapi": NaN}', "JSON cannot"),
        (described({}), "no operation"),
    ]:
        assert cause in error_of(read(document=document), 400, "INVALID_ARGUMENT")
    doubling = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))
    for document, cause in [
        (f"a0: &a0 x\n{doubling}", "aliases"),
        ("a: &a [*a]", "aliases"),
        ("- " * 101, "100 levels"),
        ('{"a":' * 100_000, "100 levels"),
        ("#" * (2 * 1024**2 + 1), "2 MB"),
        (described({f"/{n}": {"get": {}} for n in range(1_001)}), "1,000 operations"),
    ]:
        assert cause in error_of(read(document=document), 413, "TOO_LARGE")


def test_a_description_is_fetched_through_the_guard(read, site):
    document = described({"/orders": {"get": {}}}, servers=[{"url": "api"}])
    with Site(host="127.0.0.2") as unlisted:
        site.pages = {
            "/moved": redirect("/v1/openapi.json"),
            "/v1/openapi.json": plain(document),
            "/inward": redirect(unlisted.url),
            "/docs": "<html>",
        }
        error_of(read(url=f"{site.url}/inward"), 400, "ADDRESS_NOT_ALLOWED")
        assert unlisted.visits == []
    (operation,) = ok(read(url=f"{site.url}/moved"))["operations"]
    assert operation["skill"]["http"]["url"] == f"{site.url}/v1/api/orders"
    for path, cause in ("/docs", "web page"), ("/none", "404"):
        assert cause in error_of(read(url=site.url + path), 400, "INVALID_ARGUMENT")


def test_citewells_own_description_is_read(read, site):
    found = ok(read(document=bundled.OPENAPI.read_text(), base_url=site.url))["operations"]
    skills = [operation["skill"] for operation in found if "skill" in operation]
    assert len({skill["name"] for skill in skills}) == len(skills) > 0.8 * len(found)


def test_no_damage_to_a_description_is_a_fault():
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    whole = json.loads(json.dumps(yaml.safe_load(DESCRIPTION), default=str))
    wrong = None, True, -1, "", "#/paths", "http://[", [], [[]], {}, {"$ref": 1}, {"a": {}}
    chance, outcomes = random.Random(1), set()
    for _ in range(250):
        holder, key = chance.choice(list(places(damaged := copy.deepcopy(whole))))
        holder[key] = chance.choice(wrong)
        try:
            outcomes |= {bool(one.skill) for one in read_operations(json.dumps(damaged), "", "")}
        except InvalidArgumentError:
            outcomes.add("refused")
    assert outcomes == {True, False, "refused"}
