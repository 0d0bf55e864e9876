"""What each release stored opens whole, and can be built on."""

import shutil
import subprocess

import pytest

from tests.releases.recording import PUBLIC_URL, RELEASES, Recording
from tests.support.components import JWT_SECRET
from tests.support.server import run_citewell

pytestmark = pytest.mark.parametrize("release", RELEASES)


@pytest.fixture
def opens_whole(start_server, with_fake_vendors, vendor, receiver):
    def check(recording, **settings):
        server = start_server(**with_fake_vendors, **settings, CITEWELL_PUBLIC_URL=PUBLIC_URL)
        recording.check(server, vendor, receiver)

    return check


def test_its_data_folder(release, tmp_path, opens_whole):
    opens_whole(Recording(release, "sqlite", tmp_path))


def test_its_backup(release, tmp_path, opens_whole):
    recording = Recording(release, "sqlite", tmp_path)
    secret = {"CITEWELL_ENCRYPTION_SECRET": (tmp_path / "data/secrets/sealing").read_text()}
    shutil.rmtree(tmp_path / "data")
    restore = run_citewell("restore", "backup.zip", "--data-dir", "data", cwd=tmp_path, **secret)
    assert restore.returncode == 0, restore.stderr
    opens_whole(recording, **secret)


def test_its_postgres_dump(release, tmp_path, components, opens_whole):
    recording = Recording(release, "postgres", tmp_path)
    database = components.postgres.new_database()
    psql = components.postgres.programs / "psql", "--quiet", "--set=ON_ERROR_STOP=1"
    subprocess.run([*psql, "--file", tmp_path / "dump.sql", database], check=True)
    opens_whole(recording, CITEWELL_DATABASE_URL=database, CITEWELL_JWT_SECRET=JWT_SECRET)
