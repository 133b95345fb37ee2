"""Cursor paging, for pages and the API alike. A cursor holds a position, never an offset."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import orjson
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext_lazy as _

PAGE_SIZE = 24

T = TypeVar("T")


class BadCursor(ValidationError):
    def __init__(self) -> None:
        super().__init__({"cursor": _("This is not a cursor that the site gave out.")})


@dataclass(frozen=True)
class Page(Generic[T]):
    results: list[T]
    cursor: str | None = None  # asks for the next page; None on the last


def page_by_key(
    rows: "QuerySet[Any, Any]", key: tuple[str, str], cursor: str, limit: int
) -> Page[Any]:
    """A page of `.values()` rows in the order of two of their columns, such as ("-at", "-id")."""
    major, minor = (name.removeprefix("-") for name in key)
    beyond = "lt" if key[0].startswith("-") else "gt"
    try:
        if cursor:
            major_value, minor_value = orjson.loads(urlsafe_base64_decode(cursor))
            rows = rows.filter(
                Q(**{f"{major}__{beyond}": major_value}) | Q(**{f"{minor}__{beyond}": minor_value}),
                **{f"{major}__{beyond}e": major_value},
            )
        # Some values, such as a time before year 1 in UTC, fail only once the query runs.
        found: list[Mapping[str, Any]] = list(rows.order_by(*key)[: limit + 1])
    except (ValueError, TypeError, OverflowError, ValidationError) as error:
        if cursor:
            raise BadCursor from error
        raise
    if len(found) <= limit:
        return Page(found)
    last = found[limit - 1]
    return Page(found[:limit], urlsafe_base64_encode(orjson.dumps([last[major], last[minor]])))
