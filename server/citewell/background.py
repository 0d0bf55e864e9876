"""A job whose state is all in rows, run again and again on a thread of its own."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

_PAUSE_AFTER_FAILURE_SECONDS = 30
# A step that is waiting for a model or a vendor is left behind, and is redone at start.
_STOP_SECONDS = 1


@contextmanager
def repeating(name: str, step: Callable[[], float]) -> Iterator[None]:
    """Each step returns how many seconds to wait before the next."""
    stopping = threading.Event()

    def work() -> None:
        pause = 0.0
        while not stopping.wait(pause):
            try:
                pause = step()
            except Exception:
                if not stopping.is_set():
                    log.exception("%s failed, and will be tried again.", name)
                pause = _PAUSE_AFTER_FAILURE_SECONDS

    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(_STOP_SECONDS)
