"""Days as people spell them."""

from __future__ import annotations

import re
from datetime import date

from maestro.core import clock

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})\D{1,3}(\d\d?)\D{1,3}(\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4})(?!\d)")
_MONTH_NAME = re.compile("|".join(_MONTHS), re.IGNORECASE)


def today() -> date:
    """The present day, in UTC like every stored time."""
    return date.fromisoformat(clock.now()[:10])


def parse(text: str) -> date | None:
    """The day that `text` starts with. None if it is none, or if it could be two (`01/02/2026`)."""
    try:
        return date(*_numbers(text.strip()))
    except ValueError:
        return None


def _numbers(text: str) -> tuple[int, int, int]:
    if found := _YEAR_FIRST.match(text):
        year, month, day = map(int, filter(None, found.groups()))
        return year, month, day
    if found := _YEAR_LAST.match(text):
        day, month, year = int(found[1]), int(found[3]), int(found[4])
        if month > 12:
            return year, day, month
        if day > 12 or day == month or found[2] == ".":
            return year, month, day
    elif (name := _MONTH_NAME.search(text)) and (digits := re.findall(r"\d{1,4}", text)[:2]):
        day, year = sorted(map(int, digits))
        if year > 999:
            return year, _MONTHS.index(name[0].casefold()) + 1, day
    raise ValueError(text)
