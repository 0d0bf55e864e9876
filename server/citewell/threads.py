"""Blocking work for one project, which may take only a share of the server's threads.

Otherwise one project whose embedder hangs, or whose rows are locked, would stop all the others.
"""

import asyncio
from collections.abc import Callable
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

# Most of these wait on a lock, a model's pool or a vendor, so they far outnumber the cores.
THREADS = 48
SHARE = 12

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_shares: WeakValueDictionary[tuple[int, str], asyncio.Semaphore] = WeakValueDictionary()


async def on_thread_of(
    owner_id: str,
    work: Callable[_Arguments, _Result],
    *args: _Arguments.args,
    **kwargs: _Arguments.kwargs,
) -> _Result:
    """Past its share, an owner's work waits on the event loop, where waiting costs nothing."""
    loop_and_owner = id(asyncio.get_running_loop()), owner_id
    share = _shares.setdefault(loop_and_owner, asyncio.Semaphore(SHARE))

    def give_back(done: asyncio.Task[_Result]) -> None:
        share.release()
        if not done.cancelled():
            done.exception()  # So that asyncio does not log it if the caller has gone.

    await share.acquire()
    # A thread cannot be cancelled, so it counts until it ends.
    running = asyncio.create_task(asyncio.to_thread(work, *args, **kwargs))
    running.add_done_callback(give_back)
    return await asyncio.shield(running)
