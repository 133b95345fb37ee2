"""Queries for the hottest paths, where building the SQL takes longer than running it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

# Stand-ins for the arguments while the ORM builds the SQL: valid as keys, but never real ones.
FIRST_MARK = 2**31 - 2**16
LIST_STEP = 16  # lists are padded to a multiple of this, so that few statements are needed

Rows = list[tuple[Any, ...]]


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., Rows]:
    """Compile a function's `values_list` query once, and from then on only fill in its arguments.

    The arguments are integers or lists of keys, which `build` may only pass on to look-ups.
    The rows come as the database driver gives them, so select only numbers and text.
    """

    @cache
    def compiled(shape: tuple[int | None, ...]) -> tuple[str, list[Any], list[tuple[int, int]]]:
        marks = iter(range(FIRST_MARK, 2**31))
        arguments = [next(marks) if n is None else [next(marks) for _ in range(n)] for n in shape]
        sql, parameters = build(*arguments).query.sql_with_params()
        slots = [
            (slot, value - FIRST_MARK)
            for slot, value in enumerate(parameters)
            if isinstance(value, int) and value >= FIRST_MARK
        ]
        return sql, list(parameters), slots

    def run(*arguments: int | Sequence[int]) -> Rows:
        values: list[int] = []
        shape: list[int | None] = []
        for argument in arguments:
            if isinstance(argument, int):
                values.append(argument)
                shape.append(None)
            else:
                length = (len(argument) // LIST_STEP + 1) * LIST_STEP
                values += [*argument, *[0] * (length - len(argument))]
                shape.append(length)
        sql, constants, slots = compiled(tuple(shape))
        parameters = constants.copy()
        for slot, place in slots:
            parameters[slot] = values[place]
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            return list(cursor.fetchall())

    return run
