"""What one server does, the other knows. What one tenant does, another does not feel."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psycopg
import pytest

from tests.support import shop
from tests.support.api import Member, error_of, ok
from tests.support.resumption import LeftReply
from tests.support.server import run_citewell, wait_for
from tests.support.site import page
from tests.support.vendors.server import bag_of_words


def test_a_watch_sees_what_the_other_server_accepted(project, on_each_server):
    first, second = on_each_server(project)
    watch = first.events("GET", f"{project.path}/ingestion/watch")
    next(watch)
    document = ok(second.post(f"{project.path}/documents", title="Refunds", text=shop.REFUNDS))
    seen = (data.get("document", {}) for _, data in watch)
    ready = next(one for one in seen if one.get("status") == "DOCUMENT_STATUS_READY")
    assert ready["id"] == document["id"]


def test_an_edit_on_one_server_ends_the_others_cached_answer(project, on_each_server):
    first, second = on_each_server(project)
    document = shop.stock(project)
    assert all("30 days" in one.ask(shop.REFUND_QUESTION).text for one in (first, second, second))
    text = shop.REFUNDS.replace("30 days", "14 days")
    ok(first.put(f"/v1/documents/{document['id']}/text", text=text))
    assert "14 days" in second.ask(shop.REFUND_QUESTION).text


def test_a_revoked_key_is_refused_everywhere_at_once(project, on_each_server):
    clients = on_each_server(project)
    for client in clients:
        ok(client.get(project.path))
    (key,) = project.list("api-keys")
    ok(project.member.delete(f"{project.path}/api-keys/{key['id']}"))
    for client in clients:
        error_of(client.get(project.path), 401, "UNAUTHENTICATED")


def test_a_conversation_goes_on_at_the_other_server(project, on_each_server):
    shop.stock(project)
    first, second = on_each_server(project.visitor())
    begun = first.ask(shop.REFUND_QUESTION)
    assert second.ask("Do gift cards expire?", after=begun).answered
    path = f"/v1/conversations/{begun['conversation']['conversation_id']}"
    assert len(ok(project.get(path))["messages"]) == 4


def test_a_reply_is_followed_and_stopped_at_the_other_server(project, vendor, on_each_server):
    first, second = on_each_server(project.visitor())
    left = LeftReply(project, first, vendor, threading.Event())
    following = left.follow(second)
    assert next(following)["token"]["text"].startswith("You have")
    ok(left.stop(second))
    assert "error" in list(following)[-1]
    assert vendor.disconnected.wait(10)


@pytest.mark.parametrize(("cap", "answered"), [(5, 5), (50, 10)])
def test_a_cap_and_a_share_hold_across_servers(project, on_each_server, cap, answered):
    shop.stock(project)
    project.update(daily_question_limit=cap)

    def is_answered(visitor):
        return "event: done" in visitor.post("/v1/chat", message=shop.REFUND_QUESTION).text

    with ThreadPoolExecutor(12) as pool:
        assert sum(pool.map(is_answered, on_each_server(project.visitor()) * 6)) == answered


def test_a_schedule_starts_one_sync_however_many_workers_see_it(project, site):
    site.pages["/"] = page("Shipping", "Orders leave within two days.")
    source = project.crawl(site.url, sync_interval_seconds=10)
    first = source.run["id"]
    wait_for(lambda: source.run["id"] != first, "the scheduled sync")
    ok(project.patch(source.settled().path, sync_interval_seconds=0))
    assert site.paths.count("/") == len(ok(project.get(f"{source.path}/runs"))["items"]) == 2


@pytest.mark.parametrize(("size", "chunks"), [(8, 12), (3_072, 700), (4_096, 520)])
def test_tenants_of_any_size_and_model_keep_their_recall(cluster, vendor, size, chunks):
    """The larger two are past the size at which Postgres searches a graph."""
    model, chance = f"fake-{size}", random.Random(size)
    project = cluster.owner.create_project(
        embedding_provider="openai", embedding_model=model, rerank_enabled=False
    )
    words = [f"tea{number}" for number in range(300)]
    texts = [" ".join(chance.sample(words, 12)) for _ in range(chunks)]
    document = project.add_text("Teas", "\n\n".join(f"## {text[:6]}\n\n{text}" for text in texts))
    stored = [chunk["content"] for chunk in document["chunks"]]
    for query in chance.sample(texts, 5):
        passages = project.search(query)["trace"]["passages"]
        assert sum("vector_rank" in one for one in passages) >= min(chunks, 10)
        assert {one["document_id"] for one in passages} == {document["id"]}
        if size > 8:
            likeness = [np.dot(bag_of_words(query, model), bag_of_words(t, model)) for t in stored]
            nearest = next(one for one in passages if one.get("vector_rank") == 1)
            assert nearest["chunk_id"] == document["chunks"][np.argmax(likeness)]["id"]


def test_a_members_write_waits_only_for_its_own_project(cluster, project):
    owner, locked = cluster.owner, cluster.owner.create_project()
    document = project.add_text("Refunds", shop.REFUNDS)
    holder = psycopg.connect(cluster.variables["CITEWELL_DATABASE_URL"])
    with ThreadPoolExecutor() as pool, holder:
        holder.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [locked.id])
        waiting = pool.submit(owner.patch, locked.path, name="Later")
        wait_for(lambda: cluster.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), "the write")
        assert owner.ask(shop.REFUND_QUESTION, project_id=project.id).answered
        ok(owner.delete(f"/v1/documents/{document['id']}"))
        Member(cluster)
        assert not waiting.done()
    assert ok(waiting.result())["name"] == "Later"


def test_migrations_that_start_at_once_run_once(components, tmp_path):
    variables = components.new_instance()
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: run_citewell("migrate", cwd=tmp_path, **variables), "123"))
    assert [run.returncode for run in runs] == [0, 0, 0], runs
    assert sum("is now up to date" in run.stdout for run in runs) == 1


def test_a_database_from_a_newer_version_is_refused(cluster):
    ((version,),) = cluster.sql("SELECT version_num FROM alembic_version")
    cluster.sql("UPDATE alembic_version SET version_num = '9999'")
    try:
        for command in "migrate", "worker":
            assert "written by a newer Citewell" in cluster.run(command).stderr
    finally:
        cluster.sql("UPDATE alembic_version SET version_num = :version", version=version)


def test_the_doctor_names_a_wrong_key_and_a_missing_worker(components, tmp_path):
    variables = components.new_instance() | {"CITEWELL_QUEUE_ENABLED": "true"}
    assert run_citewell("migrate", cwd=tmp_path, **variables).returncode == 0
    variables["CITEWELL_STORAGE_SECRET_ACCESS_KEY"] = "wrong"
    result = run_citewell("doctor", cwd=tmp_path, **variables)
    assert result.returncode == 1
    for finding in "Valkey answers", "CITEWELL_STORAGE_", "Start `citewell worker`":
        assert finding in result.stdout
    assert "database-password" not in result.stdout + result.stderr
