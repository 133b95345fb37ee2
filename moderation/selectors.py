from django.db.models import QuerySet

from clipwell.paging import Page
from videos.cards import Card, page_of_cards
from videos.models import Processing, Review, Video


def awaiting_review() -> QuerySet[Video]:
    unpublished = Video.objects.filter(published_at=None)  # few, and found by an index
    return unpublished.filter(processing=Processing.READY, review=Review.PENDING)


def review_queue(*, cursor: str, limit: int) -> Page[Card]:
    """Longest wait first."""
    return page_of_cards(awaiting_review(), "created_at", cursor, limit)
