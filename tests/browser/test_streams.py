"""Tokens arrive as they are written, whatever stands in between and however long they take."""

import os
import shutil
import socket
import subprocess
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.driver import REFUND_QUESTION
from tests.support.server import wait_for

BEGINNING = "Counting from the day of delivery, you have"

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
  scgi_temp_path .;
  server { listen 127.0.0.1:PORT; location / { proxy_pass UPSTREAM; } }
}
"""


@pytest.fixture
def nginx(server, tmp_path):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        if os.environ.get("CI"):
            pytest.fail("Install nginx.")
        pytest.skip("nginx is not installed.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    config = tmp_path / "nginx.conf"
    config.write_text(NGINX.replace("PORT", str(port)).replace("UPSTREAM", server.url))

    def is_listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, "-p", tmp_path, "-c", config, "-e", "stderr"]) as process:
        try:
            wait_for(is_listening, "nginx")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_a_plain_nginx_holds_no_token_back(shop, server, nginx, model, resume, visit, script_tag):
    model.reply(f"{BEGINNING} thirty ", resume, "days [1].")
    widget = visit(script_tag().replace(server.url, nginx)).open()
    widget.ask(REFUND_QUESTION)

    expect(widget.reply).to_contain_text(BEGINNING)
    resume.set()
    widget.expect_outcome("generated")


def test_a_model_that_is_silent_for_20_seconds_and_then_slow_is_heard_out(widget, model):
    pauses = [threading.Event() for _ in range(3)]
    model.reply(pauses[0], f"{BEGINNING} ", pauses[1], "30 ", pauses[2], "days [1].")
    widget.ask(REFUND_QUESTION)
    wait_for(lambda: widget.page.wait_for_timeout(20) or model.requests, "the model's call")

    for pause, seconds in zip(pauses, (20, 1, 1), strict=True):
        widget.page.wait_for_timeout(seconds * 1_000)
        pause.set()

    widget.expect_outcome("generated")
    expect(widget.reply).to_contain_text(f"{BEGINNING} 30 days")
