"""From SQLite to Postgres and back again, by a backup and a restore."""

import re

from tests.support.cluster import Node
from tests.support.server import Server, run_citewell
from tests.support.stocked import Stocked


def test_a_move_to_postgres_and_back_keeps_everything(
    components, tmp_path, with_fake_vendors, receiver, vendor, request
):
    def home(name):
        (tmp_path / name).mkdir()
        return tmp_path / name

    original = Server(home("original"), **with_fake_vendors)
    request.addfinalizer(original.stop)
    stocked = Stocked(original, receiver)
    state = stocked.state(original)
    backup = original.run("backup", tmp_path / "first.zip")
    secret_file = re.search(r"the text of (\S+),", backup.stdout)[1]
    secrets = {"CITEWELL_ENCRYPTION_SECRET": (tmp_path / secret_file).read_text()}
    vendor.requests.clear()

    variables = with_fake_vendors | secrets | components.new_instance()
    restore = run_citewell("restore", "first.zip", cwd=tmp_path, **variables)
    assert "2 projects, 5 documents and 7 conversations" in restore.stdout, restore.stderr
    moved = Node(home("moved"), components, **variables)
    request.addfinalizer(moved.stop)
    moved.ready()
    stocked.check_copy(moved, state, receiver, vendor)

    state = stocked.state(moved)
    assert moved.run("backup", tmp_path / "second.zip").returncode == 0
    folder = home("back")
    restore = run_citewell("restore", "../second.zip", "--data-dir", "data", cwd=folder, **secrets)
    assert restore.returncode == 0, restore.stderr
    back = Server(folder, **with_fake_vendors, **secrets)
    request.addfinalizer(back.stop)
    assert stocked.state(back) == state
