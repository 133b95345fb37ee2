"""Instants and lengths of time, as they are written in a cell."""

import math
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from .errors import BadValue, quoted

SECOND = 1_000_000
MICROSECOND = timedelta(microseconds=1)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
NAIVE_EPOCH = EPOCH.replace(tzinfo=None)
MAX_SECONDS = 10**9

NUMBER = re.compile(r"-?(\d+[.,]?\d*|[.,]\d+)(E[+-]?\d{1,2})?", re.IGNORECASE)
# Read as Unix seconds, 20240131 and a spreadsheet's day number 45322 would both land in 1970.
DATE_AS_NUMBER = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d|4\d{4}([.,]\d+)?")
# Stricter than fromisoformat, which would take the offset in 2024-01-31+02:00 for a time of day.
ISO_TIME = re.compile(
    r"\d{4}-?\d\d-?\d\d(?:[T ]\d\d(?::?\d\d(?::?\d\d(?:[.,]\d+)?)?)?(?:Z|[+-]\d[\d:]+)?)?"
)
ONE_DIGIT_HOUR = re.compile(r"(?<=[T ])(?=\d:)")
SPACE_BEFORE_OFFSET = re.compile(r" (?=[Z+-])")
MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def parse_time(text: str, latest: int) -> int:
    """Unix microseconds, from 1970 up to `latest`."""
    if 8 < len(text) < 20 and text.isdecimal():
        time = int(text) * SECOND
    elif len(text) > 8 and ISO_TIME.fullmatch(text):
        time = _from_iso(text)
    else:
        time = _from_untidy(text.strip())
    if time > latest:
        for unit, scale in ("milliseconds", 10**3), ("microseconds", 10**6), ("nanoseconds", 10**9):
            if 10**8 * SECOND <= time // scale <= latest and NUMBER.fullmatch(text.strip()):
                raise BadValue(f"the time {quoted(text)} looks like Unix {unit}; use seconds")
        raise BadValue(f"the time {quoted(text)} is in the future (no offset means UTC)")
    if time < 0:
        raise BadValue(f"the time {quoted(text)} is before 1970")
    return time


def _from_iso(text: str) -> int:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise BadValue(f"the time {quoted(text)} is not a real date and time") from None
    return (moment - (EPOCH if moment.tzinfo else NAIVE_EPOCH)) // MICROSECOND


def _from_untidy(text: str) -> int:
    if not text:
        raise BadValue("the time is empty")
    if DATE_AS_NUMBER.fullmatch(text):
        raise BadValue(f"the time {quoted(text)} looks like a date; write it like 2024-01-31")
    if len(text) < 40 and NUMBER.fullmatch(text):
        seconds = Decimal(text.replace(",", "."))
        if int(seconds.as_tuple().exponent) > 0:
            raise BadValue(f"the time {quoted(text)} was rounded; export it with all its digits")
        return int(seconds * SECOND)
    iso = SPACE_BEFORE_OFFSET.sub("", ONE_DIGIT_HOUR.sub("0", text.upper().replace("UTC", "Z")))
    if ISO_TIME.fullmatch(iso):
        return _from_iso(iso)
    raise BadValue(f"{quoted(text)} is not a time; use Unix seconds or 2024-01-31T18:30:00Z")


class SecondsParser:
    """Reads the lengths in one file, where 1,234 and 1.234 may have a fraction or thousands."""

    def __init__(self, delimiter: str) -> None:
        # Spreadsheets separate with semicolons where the comma is the decimal mark.
        self.comma_is_decimal = delimiter == ";"
        self.has_commas = False
        self.doubtful_point = ""

    def parse(self, text: str, column: str) -> float:
        """NaN for an empty cell."""
        if not text.replace(".", "", 1).isdecimal():
            text = text.strip()
            if not text:
                return math.nan
            if len(text) > 40 or not NUMBER.fullmatch(text):
                raise BadValue(f"{column} is {quoted(text)}; use seconds, like 12.5, or nothing")
        if "," in text or self.comma_is_decimal:
            self._check_decimal_mark(text)
            text = text.replace(",", ".")
        seconds = float(text)
        if not 0 <= seconds < MAX_SECONDS:
            raise BadValue(f"{column} is {quoted(text)}, which is negative or too large")
        return seconds

    def _check_decimal_mark(self, text: str) -> None:
        self.has_commas |= "," in text
        if MAYBE_THOUSANDS.fullmatch(text):
            if not self.comma_is_decimal:
                raise _ambiguous(text)
            if "." in text:
                self.doubtful_point = text
        if self.has_commas and self.doubtful_point:
            raise _ambiguous(self.doubtful_point, " in a file with decimal commas")


def _ambiguous(text: str, where: str = "") -> BadValue:
    return BadValue(f"{quoted(text)} may mean thousands{where}; write numbers like 1234.5")
