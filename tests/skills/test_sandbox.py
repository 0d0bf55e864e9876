"""What a program can reach, and what ends it. Each goes only a little past its limit."""

import asyncio
import json
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from citewell.sandbox.bubblewrap import Bubblewrap
from citewell.sandbox.protocol import Language, Limits, Program
from citewell.settings import Settings
from tests.support.api import Member, ok
from tests.support.code_runs import Sample, needs_bubblewrap, project_with_code
from tests.support.keyholder import refused
from tests.support.server import run_citewell, wait_for

pytestmark = needs_bubblewrap

ATTEMPT = """
import errno, json, mmap, os, socket
def attempt(action):
    try:
        return action()
    except OSError as error:
        return errno.errorcode[error.errno]
"""
FORKS = """
import os, time
for _ in range({}):
    if not os.fork():
        kept = b"x" * {}
        time.sleep(60)
"""
SPAWNS = """
for (let n = {}; n--; ) require("child_process").spawn("sleep", ["60"]);
process.exit();
"""


@pytest.fixture(scope="module")
def sample(server):
    project = project_with_code(server.owner)
    project.add_skill("code_run", {"memory_limit_mb": 100, "time_limit_seconds": 60})
    return Sample.cited_in(project)


@pytest.fixture
def open_folder():
    """Unlike pytest's own, one that every user may enter."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def attempts(**actions):
    """A program that prints what each expression gave, or the name of its error."""
    each = ", ".join(f"{name}=attempt(lambda: {action})" for name, action in actions.items())
    return f"{ATTEMPT}\nprint(json.dumps(dict({each})))"


def test_a_program_reaches_neither_the_data_folder_nor_loopback(server, sample):
    planted = server.data_dir / "planted.txt"
    planted.write_text("for the server alone")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        port = listener.getsockname()[1]
        python = attempts(
            read=f"open({str(planted)!r}).read()",
            connect=f"socket.create_connection(('127.0.0.1', {port}))",
            network="os.readlink('/proc/self/ns/net')",
            variables="sorted(os.environ)",
            processes="sum(map(str.isdigit, os.listdir('/proc')))",
            status="open('/proc/self/status').read()",
            write="[attempt(lambda: open(f'{at}/new', 'w')) for at in ('', '/usr/lib', '/dev')]",
            hide="[attempt(lambda: os.memfd_create('a')), attempt(lambda: mmap.mmap(-1, 1))]",
            fill="os.posix_fallocate(os.open('/tmp/a', os.O_CREAT | os.O_RDWR), 0, 33_000_000)",
        )
        seen = json.loads(sample.rewrite(python).run().printed())
        javascript = f"""
            require("fs").readFile({str(planted)!r}, error => {{
              console.log(error.code);
              require("net").connect({port}, "127.0.0.1").on("error", e => console.log(e.code));
            }});
        """
        assert sample.rewrite(javascript, "js").run().printed() == "ENOENT\nENETUNREACH\n"
        with pytest.raises(BlockingIOError):
            listener.accept()
    planted.unlink()

    assert (seen["read"], seen["connect"]) == ("ENOENT", "ENETUNREACH")
    assert seen["network"] != str(Path("/proc/self/ns/net").readlink())
    assert " ".join(seen["variables"]) == "HOME LANG MPLBACKEND OMP_NUM_THREADS PATH PWD PYTHONPATH"
    assert seen["processes"] == 2
    for line in "CapEff:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2":
        assert line in seen["status"].splitlines()
    assert (seen["write"], seen["fill"]) == (["EROFS"] * 3, "ENOSPC")
    assert seen["hide"] == ["ENOSYS"] * 2


def test_ordinary_programs_work(sample):
    source = """
        import asyncio, getpass, multiprocessing, subprocess, sys
        with multiprocessing.Pool(2) as pool:
            print(pool.map(abs, [-1]), asyncio.run(asyncio.to_thread(sys.stdin.read)) == "")
        open("written.py", "w").write("word = '茶'")
        import written
        print(written.word, getpass.getuser())
        subprocess.run("ls -l >/dev/null; whoami", shell=True)
    """
    run = sample.rewrite(source).run()
    assert (run.printed(), run.printed(is_error=True)) == ("[1] True\n茶 visitor\nvisitor\n", "")


def test_a_data_folder_inside_the_interpreters_own_is_hidden(open_folder):
    system_python = shutil.which("python3", path="/usr/local/bin:/usr/bin")
    subprocess.run([system_python, "-m", "venv", "--without-pip", open_folder], check=True)
    (data := open_folder / "lib/data").mkdir()
    for file in data / "secret", open_folder / "lib/key.pem", open_folder / "lib/library":
        file.write_text("readable")
    key = open_folder / "lib/key.pem"
    settings = Settings(
        data_dir=data, sandbox_python=open_folder / "bin/python", tls_key=key, tls_certificate=key
    )
    names = "lib/library", "lib/data/secret", "lib64/data/secret", "lib/key.pem"
    source = attempts(read=f"[attempt(lambda: open('{open_folder}/' + n).read()) for n in {names}]")
    printed = []
    program, limits = Program(Language.PYTHON, source), Limits(60, 100_000_000)
    asyncio.run(Bubblewrap(settings).run(program, limits, printed.append))
    seen = json.loads("".join(piece.text for piece in printed))
    assert seen["read"] == ["readable", "ENOENT", "ENOENT", "EACCES"]


@pytest.mark.parametrize(
    ("limit", "language", "source", "within", "past"),
    [
        ("MEMORY", "py", "kept = b'x' * {}", 80_000_000, 100_000_000),
        ("MEMORY", "js", "Buffer.alloc({}, 1)", 20_000_000, 100_000_000),
        ("PROCESSES", "py", FORKS.format("{}", 1), 31, 33),
        ("PROCESSES", "js", SPAWNS, 10, 33),
        ("OUTPUT", "py", "print('x' * {}, end='')", 100_000, 100_001),
        ("OUTPUT", "js", "process.stderr.write('x'.repeat({}))", 100_000, 100_001),
    ],
    ids=lambda value: value if str(value).isalpha() else "",
)
def test_a_limit_spares_a_program_within_it(sample, limit, language, source, within, past):
    spared = sample.rewrite(source.format(within), language).run()
    assert (spared.limit, spared["done"].exit_code) == ("UNSPECIFIED", 0)
    ended = sample.rewrite(source.format(past), language).run()
    assert (ended.limit, sample.children()[0].preview["limit"]) == (limit, limit.lower())
    assert len(ended.printed() + ended.printed(is_error=True)) <= 100_000


@pytest.mark.parametrize(
    ("limit", "source"),
    [
        ("MEMORY", FORKS.format(3, 36_000_000)),
        ("PROCESSES", FORKS.format(32, 1)),
        ("OUTPUT", "import time; print('x' * 100_000)"),
    ],
    ids=["memory in all", "processes", "output"],
)
def test_a_limit_ends_a_program_that_would_go_on(sample, limit, source):
    run = sample.rewrite(f"{source}\ntime.sleep(30)").run()
    assert (run.limit, run["done"].exit_code) == (limit, 137)


def test_time_ends_a_program_and_its_files_are_kept(server):
    project = project_with_code(server.owner)
    project.add_skill("code_run", {"time_limit_seconds": 3})
    sample = Sample.cited_in(project)
    run = sample.rewrite("import time; print(1, file=open('a.txt', 'w')); time.sleep(5)").run()
    assert (run.limit, run["done"].exit_code) == ("TIME", 137)
    assert [child.content for child in sample.children()[1:]] == ["1\n"]
    assert sample.rewrite("setTimeout(() => {}, 5000)", "js").run().limit == "TIME"


def test_only_so_many_regular_files_are_collected(server, sample):
    source = f"""
        import os, socket
        os.symlink({str(server.data_dir / "citewell.sqlite")!r}, "a-link")
        os.symlink("/usr", "a-folder")
        os.makedirs("d/e/e/p/er/still")
        socket.socket(socket.AF_UNIX).bind("a-socket")
        open("a-large", "w").truncate(10_000_001)
        os.write(os.open("a-locked", os.O_CREAT | os.O_WRONLY, 0), b"x")
        for name in [b".hidden", b"b\\xff", *(f"c{{n:02}}" for n in range(20))]:
            open(name, "w").write("x")
    """
    sample.rewrite(source).run()
    record, *files = sample.children()
    assert [one.preview["title"] for one in files] == ["b�", *(f"c{n:02}" for n in range(19))]
    skipped = "a-folder a-large a-link a-locked a-socket c19 d/e/e/p/er"
    assert record.fields["skipped_files"] == skipped.split()

    sample.rewrite("import os; print(1, file=open('a', 'w')); os.chmod('.', 0)").run()
    assert sample.children()[0].fields["skipped_files"] == ["a"]


def test_a_program_ends_with_its_server(open_folder):
    host = f"""if True:
        import asyncio
        from citewell.sandbox.bubblewrap import *
        source = "import os; print(flush=True); os.execlp('sleep', '{open_folder.name}', '60')"
        run = Bubblewrap(Settings()).run(Program(Language.PYTHON, source), Limits(60, 10**8), print)
        asyncio.run(run)
    """

    def is_running():
        commands = subprocess.check_output(["ps", "-A", "-o", "args="], text=True).splitlines()
        return f"{open_folder.name} 60" in commands

    with subprocess.Popen([sys.executable, "-c", host], stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(is_running, "the program")
        finally:
            process.kill()
    wait_for(lambda: not is_running(), "the program to end", seconds=30)


def test_the_skill_is_off_and_says_why_where_bubblewrap_cannot_start(start_server, open_folder):
    # The real one, where it may make no namespace, as in a container.
    confined, real = open_folder / "bwrap", shutil.which("bwrap")
    confined.write_text(
        f'#!/bin/sh\nexec {real} --unshare-user --disable-userns --dev-bind / / {real} "$@"'
    )
    confined.chmod(0o755)
    server = start_server(CITEWELL_SANDBOX_BUBBLEWRAP=confined, CITEWELL_OPEN_SIGNUP="true")
    project = project_with_code(Member(server))
    project.add_skill("code_run")

    kinds = ok(project.get(f"{project.path}/skill-kinds"))["items"]
    (reason,) = (kind["unavailable_reason"] for kind in kinds if kind["id"] == "code_run")
    assert reason == "bubblewrap cannot start: the system refuses it a user namespace."
    assert "bubblewrap cannot start: bwrap: " in server.output
    with refused("FAILED_PRECONDITION", reason):
        Sample.cited_in(project).run()
    doctor = run_citewell("doctor", cwd=open_folder, **server.variables)
    assert f"Code runs are off. {reason}" in " ".join(doctor.stdout.split())
