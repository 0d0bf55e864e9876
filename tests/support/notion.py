"""Notion's API on loopback, with a workspace that a test can change between syncs."""

import json
import uuid
from urllib.parse import quote, unquote

from tests.support.fake_service import LONG_AGO, FakeService, Refusal

API_VERSION = "2026-03-11"


def refusal(status, code, message="", retry_after=None):
    body = {"object": "error", "status": status, "code": code, "message": message}
    return Refusal(status, body, {} if retry_after is None else {"retry-after": retry_after})


def run(text, href=None, kind="text", **marks):
    styles = dict.fromkeys(["bold", "italic", "strikethrough", "underline", "code"], False)
    return {"type": kind, "plain_text": text, "href": href, "annotations": styles | marks}


def runs(text):
    return text if isinstance(text, list) else [run(text)] * bool(text)


def block(kind, text=None, *children, **content):
    if text is not None:
        content["rich_text"] = runs(text)
    return {"id": str(uuid.uuid4()), "type": kind, kind: content, "children": _blocks(children)}


def table(*rows, has_header=True):
    cells = [block("table_row", cells=list(map(runs, row))) for row in rows]
    return block("table", None, *cells, has_column_header=has_header, has_row_header=False)


def value(kind, content):
    return {"type": kind, kind: content}


def _blocks(items):
    """Text is a paragraph, and a page or database the block that stands for it."""
    return [_block(item) for item in items]


def _block(item):
    if isinstance(item, str):
        return block("paragraph", item)
    if "object" in item:
        return block(f"child_{item['object']}", title="") | {"id": item["id"]}
    return item


class FakeNotion(FakeService):
    @property
    def api_url(self):
        return f"{self.url}/v1"

    def reset(self):
        super().reset()
        self.token = f"ntn_{uuid.uuid4().hex}"
        self.row_limit = 10_000
        self.items = {}  # What is shared, by id.
        self.bodies = {}
        self.unsearchable = set()

    def page(self, title, *body, **fields):
        properties = {"title": value("title", runs(title))}
        page = self._add("page", title, **{"properties": properties, **fields})
        self.bodies[page["id"]] = _blocks(body)
        return page

    def database(self, title, description=""):
        database = self._add("database", title, title=runs(title), description=runs(description))
        parent = {"type": "database_id", "database_id": database["id"]}
        source = self._add("data_source", title, title=runs(title), parent=parent)
        database["data_sources"] = [{"id": source["id"], "name": title}]
        return database

    def row(self, database, title, *body, created=LONG_AGO, **properties):
        source_id = database["data_sources"][0]["id"]
        ids = {"data_source_id": source_id, "database_id": database["id"]}
        properties["Name"] = value("title", runs(title))
        parent = {"type": "data_source_id", **ids}
        return self.page(title, *body, parent=parent, properties=properties, created_time=created)

    def edit(self, page, *body, at="2024-04-01T09:00:00.000Z"):
        self.bodies[page["id"]], page["last_edited_time"] = _blocks(body), at

    def unshare(self, item):
        del self.items[item["id"]]

    def answer(self, request):
        if (credential := request.headers.get("authorization")) != f"Bearer {self.token}":
            # Quoting the credential shows whether the message is passed on.
            raise refusal(401, "unauthorized", f"{credential} is not valid.")
        if request.headers.get("notion-version") != API_VERSION:
            raise refusal(400, "missing_version")
        arguments = json.loads(request.body) if request.method == "POST" else request.params
        match request.method, *request.path.split("/")[1:]:
            case "POST", "v1", "search":
                return _paged(self._search(arguments["filter"]), arguments, self._shown)
            case "POST", "v1", "data_sources", source_id, "query":
                return self._query(self._item("data_source", source_id), arguments)
            case "GET", "v1", "blocks", block_id, "children":
                return _paged(self._children(_dashed(block_id)), arguments, _shown_block)
            case "GET", "v1", "pages", page_id, "properties", property_id:
                whole = self._item("page", page_id)["properties"][unquote(property_id)[1:]]
                kind = whole["type"]
                return _paged(whole[kind], arguments, lambda one: value(kind, one))
            case "GET", "v1", ("pages" | "databases" | "data_sources") as kinds, item_id:
                return self._shown(self._item(kinds.removesuffix("s"), item_id))
        raise refusal(400, "invalid_request_url")

    def _add(self, kind, name, **fields):
        item_id = uuid.uuid4()
        self.items[str(item_id)] = item = {
            "object": kind,
            "id": str(item_id),
            "url": f"https://www.notion.so/{quote(name.replace(' ', '-'))}-{item_id.hex}",
            "public_url": None,
            "parent": {"type": "workspace", "workspace": True},
            "in_trash": False,
            "created_time": LONG_AGO,
            "last_edited_time": LONG_AGO,
            **fields,
        }
        return item

    def _item(self, kind, item_id):
        if not (item := self.items.get(_dashed(item_id))):
            raise refusal(404, "object_not_found")
        if item["object"] != kind:
            raise refusal(400, "validation_error", f"It is a {item['object']}, not a {kind}.")
        return item

    def _shown(self, item):
        properties = {
            name: {"id": quote(f":{name}"), **whole}
            | ({"relation": whole["relation"][:25]} if "relation" in whole else {})
            for name, whole in item.get("properties", {}).items()
        }
        return item | {"properties": properties}

    def _search(self, wanted):
        assert wanted["property"] == "object"
        return [
            item
            for item in self.items.values()
            if item["object"] == wanted["value"] and item["id"] not in self.unsearchable
            if not item["in_trash"]
        ]

    def _query(self, source, arguments):
        bound = arguments.get("filter", {}).get("created_time", {})
        rows = [
            item
            for item in self.items.values()
            if item["parent"].get("data_source_id") == source["id"] and not item["in_trash"]
            if item["created_time"] >= bound.get("on_or_after", "")
            if item["created_time"] > bound.get("after", "")
        ]
        is_ascending = {"timestamp": "created_time", "direction": "ascending"}
        rows.sort(
            key=lambda row: row["created_time"],
            reverse=is_ascending not in arguments.get("sorts", []),
        )
        reply = _paged(rows[: self.row_limit], arguments, self._shown)
        if len(rows) > self.row_limit and not reply["has_more"]:
            reply["request_status"] = {"type": "incomplete"}
        return reply

    def _children(self, block_id):
        if block_id in self.items:
            return self.bodies[block_id]
        waiting = [one for page in self.items for one in self.bodies.get(page, [])]
        for one in waiting:
            if one["id"] == block_id:
                return one["children"]
            waiting += one["children"]
        raise refusal(404, "object_not_found")


def _dashed(item_id):
    try:
        return str(uuid.UUID(item_id))
    except ValueError:
        raise refusal(400, "validation_error") from None


def _shown_block(one):
    shown = {name: content for name, content in one.items() if name != "children"}
    return shown | {"object": "block", "has_children": bool(one["children"]), "in_trash": False}


def _paged(items, arguments, shown):
    start, size = int(arguments.get("start_cursor", 0)), int(arguments.get("page_size", 100))
    if size > 100:
        raise refusal(400, "validation_error")
    has_more = start + size < len(items)
    return {
        "object": "list",
        "results": list(map(shown, items[start : start + size])),
        "has_more": has_more,
        "next_cursor": str(start + size) if has_more else None,
    }
