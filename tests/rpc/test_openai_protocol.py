"""OpenAI's own client, unchanged, through Envoy."""

import json

import openai
import pytest

from tests.support import shop
from tests.support.api import ok
from tests.support.curated import curate
from tests.support.keyholder import PRIVATE
from tests.support.vendors import ERROR_IN_STREAM


def user(content):
    return {"role": "user", "content": content}


def client_of(project, key=None):
    base_url = f"{project.server.url}/v1"
    return openai.OpenAI(base_url=base_url, api_key=key or project.credential, max_retries=0)


def ask(project, *messages, key=None, **options):
    options = {"model": project.id, "messages": messages or [user(shop.REFUND_QUESTION)], **options}
    return client_of(project, key).chat.completions.create(**options)


def test_a_completion_is_the_assistants_own_cited_answer(project):
    shop.stock(project)
    own = project.ask(shop.REFUND_QUESTION)
    parts = [{"type": "text", "text": shop.REFUND_QUESTION}]

    completion = ask(project, {"role": "system", "content": "Be a pirate."}, user(parts), seed=1)

    (choice,) = completion.choices
    assert (choice.message.content, choice.finish_reason) == (own.text, "stop")
    (link,) = (annotation.url_citation for annotation in choice.message.annotations)
    assert (own.text[link.start_index : link.end_index], link.url) == (
        "[1]",
        own.citations[0]["url"],
    )
    assert completion.citewell["citations"][0]["quote"] == own.citations[0]["quote"]
    assert (completion.model, completion.usage.total_tokens) == (project.id, 0)
    assert ok(project.get(f"/v1/messages/{completion.citewell['message_id']}/trace"))["timings"]

    refusal = ask(project, user(shop.OFF_TOPIC_QUESTION))
    assert refusal.choices[0].message.content == project.ask(shop.OFF_TOPIC_QUESTION).text
    assert (refusal.citewell["answered"], refusal.citewell["citations"]) == (False, [])

    curate(project, shop.REFUND_QUESTION, text="A week [1].")
    curated = ask(project).choices[0].message
    assert (curated.content, curated.annotations) == ("A week [1].", [])


def test_a_stream_has_the_text_the_citations_and_the_usage(project, vendor):
    shop.stock(project)
    project.update(chat_provider="openai", chat_model="any")
    vendor.reply("Within 30 ", "days [1].")
    history = [
        {"role": "assistant", "content": "Welcome!"},
        user("Never answered"),
        user("Do you sell teapots?"),
        {"role": "assistant", "content": "We do [1]."},
    ]
    request = {"model": project.id, "messages": [*history, user(shop.REFUND_QUESTION)]}

    completions = client_of(project).chat.completions
    with completions.stream(**request, stream_options={"include_usage": True}) as stream:
        deltas = [event.delta for event in stream if event.type == "content.delta" and event.delta]
        final = stream.get_final_completion()

    assert len(deltas) > 1
    assert final.choices[0].message.content == "Within 30 days [1]."
    assert final.choices[0].message.annotations[0].url_citation.start_index == 15
    assert final.usage.prompt_tokens == 2 * vendor.input_tokens  # With the follow-up's rewriting.
    told = [message["content"] for message in vendor.requests[-1].json["messages"][1:-1]]
    assert told == ["Do you sell teapots?", "We do."]

    vendor.reply("Within ", "thirty ", ERROR_IN_STREAM)
    with pytest.raises(openai.APIError, match="stopped before") as failure:
        list(ask(project, stream=True))
    assert failure.value.code == "ERROR_REASON_ANSWER_INTERRUPTED"
    with pytest.raises(openai.InternalServerError, match="stopped before"):
        ask(project)


def test_the_models_are_the_projects_that_the_key_reaches(server, project):
    other, models = server.owner.create_project(), client_of(project).models
    assert [model.id for model in models.list()] == [project.id] == [models.retrieve(project.id).id]
    with pytest.raises(openai.NotFoundError):
        models.retrieve(other.id)
    with pytest.raises(openai.NotFoundError):
        ask(project, model=other.id)


def test_errors_have_openais_shape(project):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}
    wrong = {
        "must end with": {"messages": [{"role": "assistant", "content": "Hi"}]},
        "messages.0.role": {"messages": [{"role": "pirate", "content": "Hi"}]},
        "only text": {"messages": [user([picture])]},
        "is empty": {"messages": [user(" ")]},
        "n must be 1": {"n": 2, "stream": True},
        "response_format": {"response_format": {"type": "json_object"}},
        "tool_choice": {"tool_choice": "required"},
    }
    for words, options in wrong.items():
        with pytest.raises(openai.BadRequestError) as failure:
            ask(project, **options)
        assert words in failure.value.body["message"]
        assert (failure.value.type, failure.value.param) == ("invalid_request_error", None)
    with pytest.raises(openai.APIStatusError, match="1 MB") as failure:
        ask(project, user("a" * 2**20))
    assert failure.value.status_code == 413
    with pytest.raises(openai.AuthenticationError) as failure:
        ask(project, key="sk_unknown")
    assert failure.value.code == "ERROR_REASON_UNAUTHENTICATED"
    with pytest.raises(openai.PermissionDeniedError, match="secret key"):
        ask(project, key=project.create_key("PUBLISHABLE"))
    with pytest.raises(openai.NotFoundError) as failure:  # Envoy's own refusal.
        client_of(project).models.delete(project.id)
    assert failure.value.code == "ERROR_REASON_NOT_FOUND"


def test_limits_caps_and_private_mode_hold(project):
    key = project.create_key("SECRET", rate_limit_per_minute=1)
    project.update(daily_question_limit=2)
    ask(project, key=key)
    with pytest.raises(openai.RateLimitError, match="with this key") as failure:
        ask(project, key=key)
    assert int(failure.value.response.headers["retry-after"]) > 0
    ask(project)
    with pytest.raises(openai.RateLimitError, match="daily_question_limit"):
        ask(project, stream=True)

    project.update(privacy_mode=PRIVATE, daily_question_limit=10)
    with pytest.raises(openai.BadRequestError, match="private"):
        ask(project)
    assert len(ok(project.get("/v1/conversations"))["items"]) == 2


def test_not_sure_has_its_passages_in_the_text_streamed_or_not(project):
    project.add_text("Refunds [new]", shop.REFUNDS, "https://example.com/refunds_(new)")
    shop.make_unsure(project)
    own = project.ask(shop.REFUND_QUESTION)

    completion = ask(project)
    streamed = "".join(chunk.choices[0].delta.content or "" for chunk in ask(project, stream=True))

    assert streamed == completion.choices[0].message.content
    assert streamed.startswith(f"{own.text}\n\n**[Refunds \\[new\\]")
    assert "](https://example.com/refunds_%28new%29" in streamed
    assert "30 days" in streamed
    grounds = completion.citewell
    assert (grounds["answered"], grounds["outcome"]) == (False, "not_sure")
    assert grounds["suggestions"] == own.suggestions


def test_open_webuis_tasks_get_their_json_and_leave_no_trace(project, vendor):
    project.update(chat_provider="openai")
    history = f"USER: {shop.REFUND_QUESTION}\nASSISTANT: {'Thirty days. ' * 500}\nUSER: And gifts?"

    def task(shape):
        rules = f"### Task:\nAs the name says.\n### Output:\nJSON format: {shape}"
        return user(f"{rules}\n### Chat History:\n<chat_history>\n{history}\n</chat_history>")

    def reply_to(*messages):
        return json.loads(ask(project, *messages).choices[0].message.content)

    assert reply_to(task('{ "title": "here" }')) == {"title": shop.REFUND_QUESTION}
    assert reply_to(task('{ "tags": ["one"] }')) == {"tags": ["General"]}
    assert reply_to(task('{\n  "queries": ["one"]\n}')) == {"queries": ["And gifts?"]}
    choice = {"role": "system", "content": 'Available Tools: []\nReturn { "tool_calls": [] }'}
    assert reply_to(choice, user("Query: Hello")) == {"tool_calls": []}
    chunks = ask(project, task('{ "follow_ups": ["One?"] }'), stream=True)
    assert "".join(one.choices[0].delta.content or "" for one in chunks) == '{"follow_ups": []}'

    assert ok(project.get("/v1/conversations"))["items"] == project.list("knowledge-gaps") == []
    assert (int(ok(project.get(f"{project.path}/usage"))["questions_today"]), vendor.requests) == (
        0,
        [],
    )
    ask(project, user("### Task: find the refund policy"))
    assert len(ok(project.get("/v1/conversations"))["items"]) == 1
