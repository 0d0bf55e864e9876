from tests.support import shop
from tests.support.api import ok
from tests.support.server import wait_for


def test_an_upload_does_not_wait_for_another_tenants_backlog(server, vendor):
    remote = {"embedding_provider": "openai", "embedding_model": "fake-64"}
    large, small = (server.owner.create_project(**remote) for _ in "12")
    vendor.embedding_gate.clear()
    for number in range(300):
        large.post_text(f"Blend {number}", f"Blend {number} is picked by hand.")
    document = small.post_text("Refunds", shop.REFUNDS)
    vendor.embedding_gate.set()

    small.settled(document)
    wait_for(lambda: "Blend 299" in str([request.json for request in vendor.requests]))
    embedded = [str(request.json) for request in vendor.requests]
    turn = next(turn for turn, batch in enumerate(embedded) if "full refund" in batch)
    assert "".join(embedded[:turn]).count("picked by hand") < 300
    ok(server.owner.delete(large.path))
