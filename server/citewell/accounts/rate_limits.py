"""How often keys and addresses may call."""

import math

from limits import RateLimitItem, RateLimitItemPerDay, RateLimitItemPerHour, RateLimitItemPerMinute

from citewell.accounts.callers import KeyCaller, is_manager
from citewell.accounts.counters import Counters
from citewell.errors import RateLimitedError

WIDGET_CALLS_PER_ADDRESS = RateLimitItemPerMinute(600)
PAGE_LOADS_PER_ADDRESS = RateLimitItemPerMinute(600)
SHARE_READS_PER_ADDRESS = RateLimitItemPerMinute(300)
HANDOFFS_PER_ADDRESS = RateLimitItemPerHour(20), RateLimitItemPerDay(40)
SIGN_INS_PER_ADDRESS = RateLimitItemPerMinute(120)
LOGINS_PER_EMAIL_AND_ADDRESS = RateLimitItemPerMinute(10)


class RateLimits:
    def __init__(self, per_address: int, counters: Counters) -> None:
        self._per_address = RateLimitItemPerMinute(per_address)
        self._counters = counters

    async def count_call(self, caller: KeyCaller, address: str) -> None:
        key = caller.key
        # The address comes first, so that one visitor's flood does not use up everyone's share.
        if not is_manager(caller):
            await self._count(self._per_address, "calls from this address", key.project_id, address)
        await self._count(
            RateLimitItemPerMinute(key.rate_limit_per_minute), "calls with this key", key.id
        )

    async def count_widget_call(self, caller: KeyCaller, address: str) -> None:
        """Each page view makes one, and a busy site's views must not use up its questions."""
        project_id = caller.key.project_id
        await self._count(
            WIDGET_CALLS_PER_ADDRESS, "widget calls from this address", project_id, address
        )

    async def count_sign_in(self, address: str) -> None:
        await self._count(SIGN_INS_PER_ADDRESS, "sign-in attempts from this address", address)

    async def count_page_load(self, address: str) -> None:
        await self._count(PAGE_LOADS_PER_ADDRESS, "session calls from this address", address)

    async def count_share_read(self, address: str) -> None:
        await self._count(SHARE_READS_PER_ADDRESS, "reads of shares from this address", address)

    async def count_code_run(self, most: int, project_id: str, visitor: str) -> None:
        await self._count(RateLimitItemPerDay(most), "runs by this visitor", project_id, visitor)

    async def count_handoff(self, project_id: str, address: str) -> None:
        """By the day too, or one address could fill a project's daily limit."""
        for limit in HANDOFFS_PER_ADDRESS:
            period = limit.GRANULARITY.name
            await self._count(limit, "handoffs from this address", project_id, address, period)

    async def count_login(self, email: str, address: str) -> None:
        await self._count(
            LOGINS_PER_EMAIL_AND_ADDRESS, "attempts to log in as this member", email, address
        )

    async def _count(self, limit: RateLimitItem, what: str, *whose: str) -> None:
        # The amount is no part of the counter's name, so changing a limit grants no fresh start.
        counter = "/".join([what, *whose])
        if (left := await self._counters.take(counter, limit.amount, limit.get_expiry())) is None:
            return
        wait = max(1, math.ceil(left))
        period = limit.GRANULARITY.name
        article = "an" if period == "hour" else "a"
        raise RateLimitedError(
            f"Too many {what}: the limit is {limit.amount:,} {article} {period}. "
            f"Try again in {wait:,} s.",
            wait,
        )
