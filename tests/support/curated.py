"""Curated answers, as an owner's script would use them."""

from tests.support.api import ok


def curate(project, *questions, message_id="", **fields):
    return ok(try_to_curate(project, *questions, message_id=message_id, **fields))


def try_to_curate(project, *questions, message_id="", **fields):
    path, body = f"{project.path}/curated-answers", {"questions": questions, **fields}
    return project.request("POST", path, json=body, params={"message_id": message_id})


def path_of(answer):
    return f"/v1/curated-answers/{answer['id']}"


def passage_with(project, document, words):
    chunks = ok(project.get(f"/v1/documents/{document['id']}"))["chunks"]
    (chunk,) = (one for one in chunks if words in one["content"])
    return {"document_id": document["id"], "chunk_id": chunk["id"]}
