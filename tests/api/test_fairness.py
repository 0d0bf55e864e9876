from concurrent.futures import ThreadPoolExecutor

from citewell.threads import SHARE, THREADS
from tests.support import shop
from tests.support.api import ok
from tests.support.server import wait_for


def test_an_upload_does_not_wait_for_another_tenants_backlog(server, vendor):
    remote = {"embedding_provider": "openai", "embedding_model": "fake-64"}
    large, small = (server.owner.create_project(**remote) for _ in "12")
    vendor.embedding_gate.clear()
    for number in range(200):
        large.post_text(f"Blend {number}", f"Blend {number} is picked by hand.")
    document = small.post_text("Refunds", shop.REFUNDS)
    vendor.embedding_gate.set()

    small.settled(document)
    wait_for(lambda: "Blend 199" in str([request.json for request in vendor.requests]))
    embedded = [str(request.json) for request in vendor.requests]
    turn = next(turn for turn, batch in enumerate(embedded) if "full refund" in batch)
    assert "".join(embedded[:turn]).count("picked by hand") < 200
    ok(server.owner.delete(large.path))


def test_a_hanging_embedder_holds_up_only_its_own_project(server, project, vendor):
    stuck = server.owner.create_project(embedding_provider="openai", embedding_model="fake-256")
    for one in project, stuck:
        shop.stock(one)
    vendor.embedding_gate.clear()
    with ThreadPoolExecutor(THREADS + SHARE) as pool:
        waiting = [pool.submit(stuck.search, "Refunds") for _ in range(THREADS + SHARE)]
        try:
            wait_for(lambda: str(vendor.requests).count("['Refunds']") >= SHARE)
            assert project.ask(shop.REFUND_QUESTION).answered
            assert not any(search.done() for search in waiting)
        finally:
            vendor.embedding_gate.set()
    assert all(search.result()["hits"] for search in waiting)
