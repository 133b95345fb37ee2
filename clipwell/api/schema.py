"""Replies are typed dictionaries, so that mypy and the OpenAPI schema read one definition."""

from typing import Any, NotRequired, TypedDict

from drf_spectacular.plumbing import resolve_type_hint


class Error(TypedDict):
    detail: str
    fields: NotRequired[dict[str, list[str]]]


def describe(shape: Any) -> dict[str, Any]:
    return resolve_type_hint(shape)  # type: ignore[no-untyped-call,no-any-return]


ERRORS = {"4XX": describe(Error)}


def replies(shape: Any, status: int = 200) -> dict[Any, Any]:
    """The `responses` of an endpoint that answers with `shape`, or with no body for None."""
    return {status: shape and describe(shape), **ERRORS}


def replies_with_page(item: Any) -> dict[Any, Any]:
    properties = {"results": describe(list[item]), "next": describe(str | None)}
    page = {"type": "object", "properties": properties, "required": list(properties)}
    return {200: page, **ERRORS}
