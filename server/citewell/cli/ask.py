"""Asks one question and prints the reply as it streams."""

import json

from citewell.cli import terminal
from citewell.cli.api import Api, Json


async def ask(api: Api, question: str, *, as_json: bool) -> None:
    text = ""
    events: Json = {}
    request = {"project_id": api.project_id, "message": question}
    try:
        async for name, payload in api.events("POST", "/v1/chat", json=request):
            events[name] = payload
            if name == "token":
                text += payload["text"]
                if not as_json:
                    terminal.say(payload["text"], end="")
    finally:
        if text and not as_json:
            terminal.say()

    citations = events["citations"]["items"]
    if as_json:
        reply = {"text": text, "citations": citations, **events["done"], "trace": events["trace"]}
        terminal.say(json.dumps(reply, indent=2))
    elif citations:
        terminal.say("\n" + "\n".join(map(_source_line, citations)), style="dim")


def _source_line(citation: Json) -> str:
    place = " > ".join(dict.fromkeys([citation["title"], *citation["headings"]]))
    page = f", page {citation['page']}" if citation["page"] else ""
    return f"[{citation['number']}] {place}{page} {citation['url']}".rstrip()
