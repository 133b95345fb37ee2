from typing import Literal, TypedDict

from django.db.models import F

from accounts.models import User, Viewer
from accounts.viewers import viewer_for
from clipwell.paging import Page
from engagement.models import Reaction, Vote
from videos.cards import Card, page_of_cards
from videos.visibility import open_to_feedback

VoteName = Literal["like", "dislike"]
VOTE_NAMES: dict[int, VoteName | None] = {
    Vote.LIKE: "like",
    Vote.DISLIKE: "dislike",
    Vote.NONE: None,
}


class Opinion(TypedDict):
    vote: VoteName | None
    favorite: bool


def opinion(viewer: Viewer | None, public_id: str) -> Opinion:
    reactions = Reaction.objects.filter(viewer=viewer, video__public_id=public_id)
    stored = reactions.values_list("vote", "favorite") if viewer else ()
    vote, favorite = next(iter(stored), (Vote.NONE, False))
    return {"vote": VOTE_NAMES[vote], "favorite": favorite}


def favorites_of(user: User, *, cursor: str, limit: int) -> Page[Card]:
    videos = (
        open_to_feedback(user)
        .filter(reactions__viewer=viewer_for(user), reactions__favorite=True)
        .annotate(favorited_at=F("reactions__favorited_at"))
    )
    return page_of_cards(videos, "-favorited_at", cursor, limit)
