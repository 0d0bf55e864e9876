"""A project's daily and monthly limits on questions, tokens and skill calls, by UTC."""

import math
from datetime import UTC, datetime, time, timedelta
from typing import Literal

from sqlmodel import Session, func, select

from citewell.errors import CapReachedError
from citewell.settings import Tunables
from citewell.store import outbox
from citewell.store.tables import DailyUsage, now

Unit = Literal["question", "token", "skill_call"]
Period = Literal["monthly", "daily"]

_PERIODS: tuple[Period, ...] = ("monthly", "daily")  # The longer wait is the one to tell of.


def used(session: Session, project_id: str, period: Period, unit: Unit) -> int:
    today = now().date()
    since = today if period == "daily" else today.replace(day=1)
    total = func.sum(getattr(DailyUsage, f"{unit}s"))
    its_days = DailyUsage.project_id == project_id, DailyUsage.day >= since
    return int(session.exec(select(total).where(*its_days)).one() or 0)


def reached(session: Session, project_id: str, settings: Tunables, unit: Unit) -> Period | None:
    for period, limit in _limits(settings, unit).items():
        if used(session, project_id, period, unit) >= limit:
            return period
    return None


def admit(session: Session, project_id: str, settings: Tunables, unit: Unit) -> None:
    """Counts one, or refuses it."""
    if period := reached(session, project_id, settings, unit):
        wait = math.ceil((_end_of(period) - now()).total_seconds())
        raise CapReachedError(
            f"Too many {unit.replace('_', ' ')}s to this project: its {period}_{unit}_limit is "
            f"{_limits(settings, unit)[period]:,}. Try again in {wait:,} s.",
            wait,
        )
    count(session, project_id, settings, unit, 1)


def count(session: Session, project_id: str, settings: Tunables, unit: Unit, amount: int) -> None:
    for period, limit in _limits(settings, unit).items():
        if 0 < limit - used(session, project_id, period, unit) <= amount:
            cap = f"{period}_{unit}_limit"
            outbox.publish(session, project_id, outbox.EventType.CAP_REACHED, cap=cap, limit=limit)
    today = now().date()
    usage = session.get(DailyUsage, (project_id, today))
    usage = usage or DailyUsage(project_id=project_id, day=today)
    setattr(usage, f"{unit}s", getattr(usage, f"{unit}s") + amount)
    session.add(usage)


def _limits(settings: Tunables, unit: Unit) -> dict[Period, int]:
    limits = {period: getattr(settings, f"{period}_{unit}_limit") for period in _PERIODS}
    return {period: limit for period, limit in limits.items() if limit}


def _end_of(period: Period) -> datetime:
    today = now().date()
    next_month = (today.replace(day=1) + timedelta(days=31)).replace(day=1)
    day = today + timedelta(days=1) if period == "daily" else next_month
    return datetime.combine(day, time.min, UTC)
