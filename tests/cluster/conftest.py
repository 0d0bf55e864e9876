import pytest

from tests.support.api import Client
from tests.support.ledger import Ledger


@pytest.fixture(scope="session")
def cluster(components, server):
    return server


@pytest.fixture
def remote(cluster, vendor):
    """A project whose embedder a test can hold up."""
    return cluster.owner.create_project(embedding_provider="openai", embedding_model="fake-256")


@pytest.fixture
def ledger(remote, receiver):
    return Ledger(remote, receiver)


@pytest.fixture
def on_each_server(cluster):
    return lambda client: [Client(server, client.credential) for server in cluster.servers]
