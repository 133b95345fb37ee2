from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from clipwell.paging import PAGE_SIZE, Page

LARGEST_PAGE = 100


class LimitQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(
        min_value=1, default=PAGE_SIZE, help_text=f"Page size, cut to {LARGEST_PAGE}."
    )

    def validate_limit(self, limit: int) -> int:
        return min(limit, LARGEST_PAGE)


class PageQuery(LimitQuery):
    cursor = serializers.CharField(default="", allow_blank=True, help_text="Taken from `next`.")


def validated(shape: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def page_response(request: Request, page: Page[Any]) -> Response:
    url = page.cursor and replace_query_param(request.build_absolute_uri(), "cursor", page.cursor)
    return Response({"results": page.results, "next": url})
