from accounts.models import User
from clipwell.paging import Page
from videos.cards import Card, page_of_cards
from videos.models import Video
from videos.visibility import listed


def latest_videos(*, cursor: str, limit: int) -> Page[Card]:
    return page_of_cards(listed(), "-published_at", cursor, limit)


def videos_of(owner: User, *, cursor: str, limit: int) -> Page[Card]:
    """All of a creator's uploads, whatever their state: for the creator's own eyes."""
    return page_of_cards(Video.objects.filter(owner=owner), "-created_at", cursor, limit)
