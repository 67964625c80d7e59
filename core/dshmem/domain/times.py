"""Moments are epoch milliseconds in memory and ISO 8601 in files."""

import re
import time
from datetime import UTC, datetime, timedelta

DAY_MS = 86_400_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_YEAR_FIRST = re.compile(
    r"(\d{4})\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*(\d{1,2})日?"
    r"(?:[T,\s]*(\d{1,2})[:时.](\d{2})(?:[:分.](\d{2}))?\s*([AP]M)?)?",
    re.IGNORECASE,
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})(.*)")
_WEEKDAY_OR_ORDINAL = re.compile(r"^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*|(?<=\d)(?:st|nd|rd|th)")
_SPELLED_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d %b %y")
_SPELLED_HOURS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S %z")


def now() -> int:
    return time.time_ns() // 1_000_000


def precise() -> float:
    return time.time() * 1000


def iso(moment: int) -> str:
    return (_EPOCH + timedelta(milliseconds=moment)).isoformat("T", "milliseconds")[:-6] + "Z"


def local(moment: int, pattern: str = "%Y-%m-%d") -> str:
    return (_EPOCH + timedelta(milliseconds=moment)).astimezone().strftime(pattern)


def parse(text: str) -> int | None:
    """Read a date as people spell it. None if it is not one, or could be either of two."""
    if text.isdecimal() and len(text) in (10, 13):
        return int(text.ljust(13, "0"))
    for read in (datetime.fromisoformat, _numeric, _spelled):
        try:
            return (read(text).astimezone(UTC) - _EPOCH) // timedelta(milliseconds=1)
        except (ValueError, OverflowError, OSError):
            continue
    return None


def _numeric(text: str) -> datetime:
    if last := _YEAR_LAST.match(text):
        month, day = sorted(map(int, last.group(1, 2)))
        if month != day <= 12:
            raise ValueError(text)
        text = f"{last[3]}-{month}-{day}{last[4]}"
    found = _YEAR_FIRST.match(text)
    if not found:
        raise ValueError(text)
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    if found[7]:
        hour = hour % 12 + 12 * (found[7].upper() == "PM")
    return datetime(year, month, day, hour, minute, second)


def _spelled(text: str) -> datetime:
    words = _WEEKDAY_OR_ORDINAL.sub("", text).replace("GMT", "+0000")
    words = " ".join(re.sub(r",|(?<=\w)-(?=\w)| at ", " ", words).split())
    for day in _SPELLED_DAYS if re.search("[A-Za-z]{3}", words) else ():
        for hour in _SPELLED_HOURS:
            try:
                return datetime.strptime(words, day + hour)
            except ValueError:
                continue
    raise ValueError(text)
