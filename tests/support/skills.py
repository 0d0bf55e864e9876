"""A visitor's chat with an assistant that has the example shop's tools."""

from citewell.v1.embed_reference_pb2 import EmbedStatus
from tests.support.keyholder import Keyholder

WITH_MODEL = {"chat_provider": "openai", "chat_model": "any"}
WHERE_IS_IT = "Where is my order 1001?"


def chat_of(project, shop=None, customer="customer-1"):
    return Keyholder.on_the_site(project, shop and shop.identity_of(customer)).chat()


def status_of(reference):
    return EmbedStatus.Name(reference.status).removeprefix("EMBED_STATUS_").lower()


def statuses(answer):
    """Each embed's, as the stream told them, in the order of the placeholders."""
    told = {}
    for reference in answer.each("embed"):
        told.setdefault(reference.embed_id, []).append(status_of(reference))
    return list(told.values())


def calls_in(chat, answer):
    """The answer's embeds as they are now."""
    return [chat.latest(one) for one in dict.fromkeys(e.embed_id for e in answer.each("embed"))]
