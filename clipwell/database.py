"""The few places where SQLite and MySQL have to be told the same thing in different words."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

T = TypeVar("T")


class ExactCharField(models.CharField):  # type: ignore[type-arg]
    """Text that equals only itself. MySQL's default collations equate "Cafe" and "café"."""

    def db_parameters(self, connection: BaseDatabaseWrapper) -> dict[str, Any]:
        collation = "utf8mb4_bin" if connection.vendor == "mysql" else None
        return super().db_parameters(connection) | {"collation": collation}


def batches(items: Sequence[T], size: int = 5000) -> Iterator[Sequence[T]]:
    """Slices short enough for one `IN (...)`."""
    return (items[start : start + size] for start in range(0, len(items), size))
