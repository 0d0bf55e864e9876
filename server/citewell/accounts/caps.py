"""A project's daily and monthly limits on questions, tokens and skill calls, by UTC."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Literal

from sqlmodel import Session, func, select

from citewell.accounts.fair_share import UNLIMITED, FairShare, SharedQuota
from citewell.errors import CapReachedError
from citewell.settings import Tunables
from citewell.store import outbox
from citewell.store.tables import DailyUsage, now

Unit = Literal["question", "token", "skill_call"]
Period = Literal["monthly", "daily"]

_PERIODS: tuple[Period, ...] = ("monthly", "daily")  # An error reports the longer wait.
_LEAST_SHARES: dict[Unit, int] = {"question": 10, "token": 50_000, "skill_call": 10}


def used(session: Session, project_id: str, period: Period, unit: Unit) -> int:
    today = now().date()
    since = today if period == "daily" else today.replace(day=1)
    total = func.sum(getattr(DailyUsage, f"{unit}s"))
    its_days = DailyUsage.project_id == project_id, DailyUsage.day >= since
    return int(session.exec(select(total).where(*its_days)).one() or 0)


@dataclass(frozen=True)
class Caps:
    """A project's limits, as they apply to one address."""

    project_id: str
    settings: Tunables
    fair_share: FairShare = UNLIMITED

    def reached(self, session: Session, unit: Unit) -> str:
        """Returns a message that names the limit that has been reached, or "" if none has."""
        for cap in self._allowances(session, unit):
            if cap.used >= cap.limit:
                return f"The project's {cap.name} has been reached."
            if self.fair_share.room(cap) < 1:
                return f"This address has had its share of the project's {cap.name}."
        return ""

    def exhausted(self, session: Session, unit: Unit) -> SharedQuota | None:
        """Returns the limit that is used up for everyone, the monthly one if both are."""
        return next((cap for cap in self._allowances(session, unit) if cap.used >= cap.limit), None)

    def admit(self, session: Session, unit: Unit) -> None:
        """Counts one unit, or raises `CapReachedError`."""
        allowances = list(self._allowances(session, unit))
        for cap in allowances:
            if cap.used >= cap.limit:
                raise CapReachedError(
                    f"Too many {unit.replace('_', ' ')}s to this project: its {cap.name} is "
                    f"{cap.limit:,}. Try again in {cap.seconds:,} s.",
                    cap.seconds,
                )
            self.fair_share.check(cap)
        self._add(session, allowances, unit, 1)

    def count(self, session: Session, unit: Unit, amount: int) -> None:
        self._add(session, list(self._allowances(session, unit)), unit, amount)

    def _add(self, session: Session, caps: list[SharedQuota], unit: Unit, amount: int) -> None:
        for cap in caps:
            self.fair_share.spend(cap, amount)
            if 0 < cap.limit - cap.used <= amount:
                event = outbox.EventType.CAP_REACHED
                outbox.publish(session, self.project_id, event, cap=cap.name, limit=cap.limit)
        today = now().date()
        usage = session.get(DailyUsage, (self.project_id, today))
        usage = usage or DailyUsage(project_id=self.project_id, day=today)
        setattr(usage, f"{unit}s", getattr(usage, f"{unit}s") + amount)
        session.add(usage)

    def _allowances(self, session: Session, unit: Unit) -> Iterator[SharedQuota]:
        for period in _PERIODS:
            if limit := getattr(self.settings, name := f"{period}_{unit}_limit"):
                so_far, seconds = used(session, self.project_id, period, unit), seconds_left(period)
                yield SharedQuota(
                    self.project_id, name, limit, so_far, _LEAST_SHARES[unit], seconds
                )


def seconds_left(period: Period) -> int:
    today = now().date()
    next_month = (today.replace(day=1) + timedelta(days=31)).replace(day=1)
    day = today + timedelta(days=1) if period == "daily" else next_month
    return max(1, math.ceil((datetime.combine(day, time.min, UTC) - now()).total_seconds()))
