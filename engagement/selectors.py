from typing import Literal, TypedDict

from django.db.models import F

from accounts.models import Follow, User, Viewer
from accounts.viewers import viewer_for
from clipwell.paging import Page
from engagement.models import HiddenCreator, Play, Reaction, Vote
from videos.cards import Card, Creator, page_of_cards
from videos.visibility import open_to_feedback

PLAYS_TO_CONTINUE = 100
BEGUN_SECONDS, FINISHED_SHARE = 2, 0.9

VoteName = Literal["like", "dislike"]
VOTE_NAMES: dict[int, VoteName | None] = {
    Vote.LIKE: "like",
    Vote.DISLIKE: "dislike",
    Vote.NONE: None,
}


class Opinion(TypedDict):
    vote: VoteName | None
    favorite: bool
    not_interested: bool


class Stance(TypedDict):
    following: bool
    hidden: bool


def stance(viewer: Viewer | None, username: str) -> Stance:
    """How the viewer stands towards a creator."""
    if viewer is None:
        return {"following": False, "hidden": False}
    follows = Follow.objects.filter(follower__viewer=viewer, creator__username=username)
    hides = HiddenCreator.objects.filter(viewer=viewer, creator__username=username)
    return {"following": follows.exists(), "hidden": hides.exists()}


def hidden_creators(viewer: Viewer | None) -> list[Creator]:
    hidden = User.objects.filter(hidden_by__viewer=viewer).order_by("username") if viewer else ()
    return [{"username": user.username, "name": user.get_full_name()} for user in hidden]


def opinion(viewer: Viewer | None, public_id: str) -> Opinion:
    reactions = Reaction.objects.filter(viewer=viewer, video__public_id=public_id)
    stored = reactions.values_list("vote", "favorite", "dismissed") if viewer else ()
    vote, favorite, dismissed = next(iter(stored), (Vote.NONE, False, False))
    return {"vote": VOTE_NAMES[vote], "favorite": favorite, "not_interested": dismissed}


def favorites_of(user: User, *, cursor: str, limit: int) -> Page[Card]:
    videos = (
        open_to_feedback(user)
        .filter(reactions__viewer=viewer_for(user), reactions__favorite=True)
        .annotate(favorited_at=F("reactions__favorited_at"))
    )
    return page_of_cards(videos, "-favorited_at", cursor, limit)


def unfinished(viewer: Viewer) -> dict[int, float]:
    """Videos whose latest viewing stopped part of the way through, and where. Latest first."""
    plays = Play.objects.filter(viewer=viewer).order_by("-at")[:PLAYS_TO_CONTINUE]
    places: dict[int, float] = {}
    for video, watched, position, duration in plays.values_list(
        "video", "watched", "position", "duration"
    ):
        place = (watched if position is None else position) or 0
        finished = max(place, watched or 0) >= FINISHED_SHARE * (duration or 0)
        places.setdefault(video, 0 if finished or place < BEGUN_SECONDS else place)
    return {video: place for video, place in places.items() if place}
