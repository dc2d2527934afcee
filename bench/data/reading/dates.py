"""Dates as people write them. Day and month are told apart by the whole column, or by the user."""

import re
from contextlib import suppress
from datetime import date, datetime

import pandas as pd

from bench.errors import InputError

ORDERS = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%y %m %d",)}
_CLEAR = (
    *("%Y %m %d", "%Y%m%d", "%Y %m", "%Y"),
    *("%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y", "%b %Y", "%B %Y"),
)
_YEARS = range(1800, 2200)
_TIME = re.compile(r"[T\s]+\d{1,2}:\d\d.*")


def _parse(text: str, formats: tuple[str, ...]) -> date | None:
    words = re.sub(r"[\s,./-]+", " ", _TIME.sub("", text)).strip()
    for pattern in formats:
        with suppress(ValueError):
            if (day := datetime.strptime(words, pattern).date()).year in _YEARS:
                return day
    return None


def parse_dates(texts: "pd.Series[str]", order: str | None = None) -> pd.Series:
    """The day in each text, or NaT. The time of day is ignored."""
    if order is not None and order not in ORDERS:
        raise InputError(f"The order of a date is one of {', '.join(ORDERS)}, not {order!r}.")
    days = {text: _parse(text, _CLEAR) for text in texts.unique()}
    others = [text for text, day in days.items() if day is None]
    readings = [
        {text: day for text in others if (day := _parse(text, ORDERS[name]))}
        for name in ([order] if order else ORDERS)
    ]
    readable = set().union(*readings)
    complete = [reading for reading in readings if len(reading) == len(readable)] or readings
    for text in others:
        if len({reading.get(text) for reading in complete}) > 1:
            raise InputError(
                f"Column {texts.name!r}, row {(texts == text).idxmax()}: the order of day and "
                f"month in {text} is in doubt. Give --date-order {', '.join(ORDERS)}."
            )
    return pd.to_datetime(texts.map(days | complete[0]))
