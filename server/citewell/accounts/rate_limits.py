"""Rate limits on keys and addresses."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from limits import RateLimitItem, RateLimitItemPerDay, RateLimitItemPerHour, RateLimitItemPerMinute

from citewell.accounts.callers import KeyCaller, is_manager
from citewell.accounts.counters import Counters
from citewell.accounts.fair_share import network_of, share_of
from citewell.errors import CitewellError, RateLimitedError
from citewell.store.tables import ApiKey

WIDGET_CALLS_PER_ADDRESS = RateLimitItemPerMinute(600)
SEARCHES_PER_ADDRESS = RateLimitItemPerMinute(600)
SEARCHES_PER_KEY = RateLimitItemPerMinute(12_000)
PAGE_LOADS_PER_ADDRESS = RateLimitItemPerMinute(600)
SHARE_READS_PER_ADDRESS = RateLimitItemPerMinute(300)
HANDOFFS_PER_ADDRESS = RateLimitItemPerHour(20)
SMALL_TALK_PER_ADDRESS = RateLimitItemPerDay(2_000)
SIGN_INS_PER_ADDRESS = RateLimitItemPerMinute(120)
LOGINS_PER_EMAIL_AND_ADDRESS = RateLimitItemPerMinute(10)

# A key's rate resets every minute, so an address may have a larger share than of a daily limit.
_LEAST_PERCENT_OF_RATE = 50
_LEAST_SHARE_OF_RATE = 10


@dataclass(frozen=True)
class Rate:
    limit: RateLimitItem
    what: str
    whose: str

    @property
    def counter(self) -> str:
        """The counter's name. It leaves out the limit, so changing that resets no count."""
        return f"{self.what}/{self.whose}"


def take(counters: Counters, *rates: Rate) -> None:
    """Counts one against each rate, or raises `RateLimitedError` and counts against none."""
    for taken, rate in enumerate(rates):
        limit = rate.limit
        if wait := counters.take(rate.counter, limit.amount, limit.get_expiry()):
            _refund(counters, *rates[:taken])
            period = limit.GRANULARITY.name
            article = "an" if period == "hour" else "a"
            raise RateLimitedError(
                f"Too many {rate.what}: the limit is {limit.amount:,} {article} {period}. "
                f"Try again in {wait:,} s.",
                wait,
            )


def _refund(counters: Counters, *rates: Rate) -> None:
    for rate in rates:
        if counters.get(rate.counter):  # It may have ended meanwhile.
            counters.add(rate.counter, -1, rate.limit.get_expiry())


class RateLimits:
    def __init__(self, per_address: int, counters: Counters) -> None:
        self._per_address = RateLimitItemPerMinute(per_address)
        self._counters = counters

    @asynccontextmanager
    async def counting_call(self, caller: KeyCaller, address: str) -> AsyncIterator[None]:
        """Counts a call. If the block rejects a visitor's, it counts for their address only."""
        key, counters = caller.key, self._counters
        if is_manager(caller):
            await counters.run(partial(take, counters, _rate_of(key)))
            yield
            return
        shared = await counters.run(partial(self._take_for_visitor, key, address))
        try:
            yield
        except CitewellError:
            await counters.run(partial(_refund, counters, *shared))
            raise

    async def count_widget_call(self, caller: KeyCaller, address: str) -> None:
        """Counts a page view's call separately, so that views do not use up questions."""
        project_id = caller.key.project_id
        await self._count(
            WIDGET_CALLS_PER_ADDRESS, "widget calls from this address", project_id, address
        )

    async def count_search(self, caller: KeyCaller, address: str) -> None:
        """Counts a keystroke's search separately, so that typing does not use up questions."""
        key_id = caller.key.id
        own = Rate(SEARCHES_PER_ADDRESS, "searches from this address", f"{key_id}/{address}")
        shared = Rate(SEARCHES_PER_KEY, "searches with this key", key_id)
        await self._counters.run(partial(take, self._counters, own, shared))

    async def count_sign_in(self, address: str) -> None:
        await self._count(SIGN_INS_PER_ADDRESS, "sign-in attempts from this address", address)

    async def count_page_load(self, address: str) -> None:
        await self._count(PAGE_LOADS_PER_ADDRESS, "session calls from this address", address)

    async def count_share_read(self, address: str) -> None:
        await self._count(SHARE_READS_PER_ADDRESS, "reads of shares from this address", address)

    async def count_code_run(self, most: int, project_id: str, visitor: str) -> None:
        await self._count(RateLimitItemPerDay(most), "runs by this visitor", project_id, visitor)

    async def count_handoff(self, project_id: str, address: str) -> None:
        await self._count(HANDOFFS_PER_ADDRESS, "handoffs from this address", project_id, address)

    async def count_login(self, email: str, address: str) -> None:
        await self._count(
            LOGINS_PER_EMAIL_AND_ADDRESS, "attempts to log in as this member", email, address
        )

    async def _count(self, limit: RateLimitItem, what: str, *whose: str) -> None:
        await self._counters.run(partial(take, self._counters, Rate(limit, what, "/".join(whose))))

    def _take_for_visitor(self, key: ApiKey, address: str) -> tuple[Rate, Rate]:
        """Counts a call, and returns the two rates to refund if it is rejected."""
        counters, of_key = self._counters, _rate_of(key)
        whose = f"{key.project_id}/{address}"
        take(counters, Rate(self._per_address, "calls from this address", whose))
        what, whose = "calls with this key from this address", f"{key.id}/{network_of(address)}"
        share = share_of(
            key.rate_limit_per_minute,
            used=counters.get(of_key.counter),
            own=counters.get(Rate(of_key.limit, what, whose).counter),
            percent=max(key.address_share_percent, _LEAST_PERCENT_OF_RATE),
            least=_LEAST_SHARE_OF_RATE,
        )
        shared = Rate(RateLimitItemPerMinute(share), what, whose), of_key
        take(counters, *shared)
        return shared


def _rate_of(key: ApiKey) -> Rate:
    return Rate(RateLimitItemPerMinute(key.rate_limit_per_minute), "calls with this key", key.id)
