import redis

from tests.support import leaks, shop
from tests.support.cluster import Node
from tests.support.keyholder import PRIVATE, Keyholder
from tests.support.receiver import Receiver


def test_private_words_are_written_nowhere(
    components, with_fake_vendors, vendor, receiver, tmp_path
):
    def raw_stores():
        with redis.from_url(variables["CITEWELL_REDIS_URL"]) as valkey:
            copies = [one for key in valkey.keys("*:copies:*") for one in valkey.hvals(key)]
        assert copies
        wal = components.postgres.folder.glob("**/pg_wal/0*")
        return {"wal": b"".join(path.read_bytes() for path in wal), "valkey": b"".join(copies)}

    with Receiver() as collector:
        variables = components.new_instance() | with_fake_vendors | leaks.telling_all(collector)
        server = Node(tmp_path, components, **variables)
        try:
            server.ready()
            found = leaks.where_words_are_found(server, vendor, receiver, collector, raw_stores)
        finally:
            server.stop()
    assert found == [{"database", "wal", "webhooks", "backup"}, set()]


def test_a_private_conversation_goes_on_at_any_server_with_or_without_valkey(cluster, project):
    project.update(privacy_mode=PRIVATE)
    shop.stock(project)
    chat = Keyholder(project).chat()
    for chat.visitor.server in cluster.servers:
        assert chat.ask_once(shop.REFUND_QUESTION)["done"].answered

    with cluster.components.valkey.away():
        assert "keys_needed" in chat.ask_once("And gift cards?").names
        assert "never expire" in chat.ask("And gift cards?").text
