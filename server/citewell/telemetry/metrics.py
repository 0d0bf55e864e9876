"""Prometheus metrics. No label names a tenant, so their number does not grow."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics, start_http_server

from citewell.errors import StartupError

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.001, 0.005, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

CALLS = Counter("citewell_calls", "Calls, by how they ended.", ["method", "reason"])
CALL_SECONDS = Histogram("citewell_call_seconds", "Whole calls.", ["method"], buckets=_SECONDS)
OPEN_CALLS = Gauge("citewell_open_calls", "Calls and streams in progress.")
STAGE_SECONDS = Histogram(
    "citewell_stage_seconds", "Stages of answers.", ["stage"], buckets=_SECONDS
)
REPLIES = Counter("citewell_replies", "Replies to questions.", ["outcome"])
SKILL_CALLS = Counter("citewell_skill_calls", "Calls of skills that ended.", ["kind", "status"])
JOB_STEPS = Counter("citewell_job_steps", "Steps of background jobs.", ["job_name", "outcome"])
JOBS_DUE = Gauge("citewell_jobs_due", "Subjects with work, in the whole instance.", ["job_name"])


def serve(host: str, port: int) -> None:
    try:
        start_http_server(port, host)
    except OSError as error:
        raise StartupError(
            f"Cannot serve metrics on port {port}: {error.strerror}. Change CITEWELL_METRICS_PORT."
        ) from None
