"""Calendar arithmetic, and the user's time zone and formats."""

from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from ...settings.date_patterns import format_date, week_of_year
from ...settings.fixtures import User, zone_named
from ..signals import Stop

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)

_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_DAYS = {"day": 1, "week": 7}
UNITS = (*_SECONDS, *_DAYS, *_MONTHS)
PARTS: dict[str, Callable[[datetime], int]] = {
    "hour": lambda moment: moment.hour,
    "dayofweek": lambda moment: moment.isoweekday() % 7,
    "week": week_of_year,
    "month": lambda moment: moment.month,
    "quarter": lambda moment: (moment.month + 2) // 3,
    "year": lambda moment: moment.year,
}
"""How to read each part of a date that a query or a trend can name. There, a week runs from Sunday, 0."""


class Clock:
    """The present in the user's zone, and how the user sees times."""

    def __init__(self, now: int, user: User) -> None:
        self.zone = zone_named(user.time_zone)
        self.now = instant(now).astimezone(self.zone)
        self.date_format = user.date_format
        self.time_format = user.time_format
        self.date_time_format = f"{user.date_format} {user.time_format}"

    def display(self, moment: datetime) -> str:
        """The moment in the user's zone and format."""
        return format_date(moment.astimezone(self.zone), self.date_time_format)


@contextmanager
def within_the_calendar() -> Iterator[None]:
    """Stops the evaluation where a date leaves the years that can be handled."""
    try:
        yield
    except (OverflowError, ValueError):
        raise Stop("A date falls outside the years 1 to 9999, which metricrig doesn't emulate.") from None


def instant(milliseconds: float) -> datetime:
    """The moment that many milliseconds after 1970, in UTC."""
    return EPOCH + int(milliseconds) * MILLISECOND


def milliseconds_of(moment: datetime) -> int:
    """Milliseconds since 1970."""
    return (moment - EPOCH) // MILLISECOND


def internal(moment: datetime) -> str:
    """The platform's internal format: `yyyy-MM-dd HH:mm:ss` in UTC."""
    return moment.astimezone(UTC).isoformat(" ")[:19]


def from_internal(text: str) -> datetime:
    """Reads the internal format, or a date alone."""
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def shifted(moment: datetime, unit: str, count: int) -> datetime:
    """A later moment. Days and up keep the time of day, and a day past the month's end becomes its last."""
    if unit in _SECONDS:
        return (moment.astimezone(UTC) + timedelta(seconds=count * _SECONDS[unit])).astimezone(moment.tzinfo)
    if unit in _DAYS:
        return moment + timedelta(days=count * _DAYS[unit])
    year, month = divmod(moment.year * 12 + moment.month - 1 + count * _MONTHS[unit], 12)
    return moment.replace(year=year, month=month + 1, day=min(moment.day, monthrange(year, month + 1)[1]))


def start_of(moment: datetime, unit: str) -> datetime:
    """The first instant of the unit that holds the moment. Weeks start on Monday."""
    if unit in _SECONDS:
        past = (moment.minute * 60 + moment.second) % _SECONDS[unit]
        return shifted(moment.replace(microsecond=0), "second", -past)
    midnight = moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    if unit in _DAYS:
        return midnight - timedelta(days=moment.weekday() % _DAYS[unit])
    return midnight.replace(month=moment.month - (moment.month - 1) % _MONTHS[unit], day=1)


def end_of(moment: datetime, unit: str) -> datetime:
    """The last second of the unit that holds the moment."""
    return shifted(shifted(start_of(moment, unit), unit, 1), "second", -1)


def duration_in_words(milliseconds: int) -> str:
    """A duration's display value, such as `2 Days 1 Hour`. Seconds show only below one minute."""
    minutes, seconds = divmod(abs(milliseconds) // 1000, 60)
    counts = {"Day": minutes // 1440, "Hour": minutes // 60 % 24, "Minute": minutes % 60}
    parts = {unit: count for unit, count in counts.items() if count} or {"Second": seconds}
    words = " ".join(f"{count} {unit}{'' if count == 1 else 's'}" for unit, count in parts.items())
    return f"-{words}" if milliseconds <= -1000 else words
