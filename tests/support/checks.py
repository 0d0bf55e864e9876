"""Checks, as an owner's script would use them."""

from tests.support.api import ok
from tests.support.server import wait_for


def add_check(project, question, **expected):
    return ok(project.post(f"{project.path}/checks", question=question, **expected))


def run_events(project, **request):
    for _, event in project.events("POST", f"{project.path}/checks/run", json=request):
        yield from event.items()


def run(project, check):
    """Returns the check as the run left it."""
    return dict(run_events(project, check_ids=[check["id"]]))["check"]


def ran(project, check):
    """Waits until it has run by itself."""

    def current():
        found = ok(project.get(f"/v1/checks/{check['id']}"))
        return not found["due"] and found

    return wait_for(current, "the check to run")


def status_of(check):
    return check["status"].removeprefix("CHECK_STATUS_")


def import_checks(project, data, **params):
    data = data.encode() if isinstance(data, str) else data
    path, headers = f"{project.path}/checks/import", {"content-type": "text/csv"}
    return project.request("POST", path, headers, content=data, params=params)
