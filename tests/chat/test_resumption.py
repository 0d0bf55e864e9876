"""A resumable reply outlives its stream, until it is stopped or nobody follows it."""

import asyncio
import threading

from citewell.chat import resumption
from citewell.crypto.working_copies import MemoryWorkingCopyStore, WorkingCopies
from citewell.store.tables import Conversation
from tests.support.api import error_of, ok
from tests.support.resumption import LeftReply
from tests.support.server import wait_for


def test_a_reply_goes_on_and_is_followed_to_its_end(project, vendor):
    visitor, go_on = project.visitor(), threading.Event()
    left = LeftReply(project, visitor, vendor, go_on)

    following = left.follow(visitor)
    assert next(following)["token"]["text"].startswith("You have")
    go_on.set()

    assert list(following)[-1]["done"]["outcome"] == "OUTCOME_GENERATED"
    assert left.stored()["text"] == "You have 30 days [1]."
    assert [list(event) for event in left.follow(visitor)] == [["done"]]
    question = f"/v1/visitor/messages/{left.begun['question_id']}/stop"
    error_of(
        visitor.request("POST", question, headers=left.token, json={}), 400, "INVALID_ARGUMENT"
    )


def test_stopping_cancels_the_model_and_keeps_the_text(project, vendor):
    visitor = project.visitor()
    left = LeftReply(project, visitor, vendor, threading.Event())

    ok(left.stop(visitor))

    assert vendor.disconnected.wait(10)
    assert wait_for(lambda: left.stored()["text"]).startswith("You have")
    assert [list(event) for event in left.follow(visitor)] == [["error"]]


def test_deleting_the_conversation_cancels_the_model(project, vendor):
    left = LeftReply(project, project.visitor(), vendor, threading.Event())
    ok(project.delete(f"/v1/conversations/{left.begun['conversation_id']}"))
    assert vendor.disconnected.wait(10)


def test_a_reply_that_nobody_follows_is_cancelled(monkeypatch):
    monkeypatch.setattr(resumption, "UNFOLLOWED_SECONDS", 0.1)
    replies = resumption.ResumableReplies(None, WorkingCopies(bytes(32), MemoryWorkingCopyStore()))
    chat = Conversation(id="conv_1", hashed_id="1", project_id="proj_1")

    async def leave():
        writing, disconnected = asyncio.create_task(asyncio.sleep(10)), asyncio.Event()
        disconnected.set()
        await replies.supervise(
            resumption.ReplyInProgress(chat, "msg_1", writing, [], disconnected)
        )
        return writing

    assert asyncio.run(leave()).cancelled()
