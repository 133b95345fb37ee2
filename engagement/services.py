"""Stores feedback. The caller has checked that the viewer may see the video.

Each transaction takes the video's row before it writes a row that points at the video. In the
other order, MySQL deadlocks as soon as two viewers meet on one video.
"""

from django.db import transaction
from django.db.models import F, Q

from accounts.models import User, Viewer
from clipwell import clock
from engagement.models import HiddenCreator, Play, Reaction, Vote
from engagement.signals import Change, reaction_changed
from videos.models import Video


@transaction.atomic
def record_play(
    *,
    viewer: Viewer,
    video_id: int,
    watched: float | None = None,
    duration: float | None = None,
    at: int | None = None,
) -> Play | None:
    """The new play, or None if this very viewing, by its time `at`, is already stored."""
    _lock(video_id)
    if at is not None and Play.objects.filter(viewer=viewer, video=video_id, at=at).exists():
        return None
    Video.objects.filter(pk=video_id).update(plays=F("plays") + 1)
    return Play.objects.create(
        viewer=viewer,
        video_id=video_id,
        at=clock.now() if at is None else at,
        watched=watched,
        duration=duration,
    )


def extend_play(
    *, viewer: Viewer, video_id: int, at: int, watched: float, position: float | None
) -> None:
    """Raise a viewing's watch time. Reports may arrive out of order, so it never falls."""
    play = Play.objects.filter(viewer=viewer, video=video_id, at=at)
    if not play.filter(Q(watched=None) | Q(watched__lte=watched)).update(
        watched=watched, position=position
    ):
        play.get()


@transaction.atomic
def set_vote(*, viewer: Viewer, video_id: int, vote: Vote, at: int | None = None) -> bool:
    """Whether anything changed. The wanted state is stated, so a retry is harmless."""
    reaction = _locked_reaction(viewer, video_id)
    if not _is_news(reaction.vote == vote, reaction.voted_at, at):
        return False
    Video.objects.filter(pk=video_id).update(
        likes=F("likes") + ((vote == Vote.LIKE) - (reaction.vote == Vote.LIKE)),
        dislikes=F("dislikes") + ((vote == Vote.DISLIKE) - (reaction.vote == Vote.DISLIKE)),
    )
    reaction.vote, reaction.voted_at = vote, at or clock.now()
    _store(reaction, viewer, endorsed=vote == Vote.LIKE)
    return True


@transaction.atomic
def set_favorite(*, viewer: Viewer, video_id: int, favorite: bool, at: int | None = None) -> bool:
    """Whether anything changed."""
    reaction = _locked_reaction(viewer, video_id)
    if not _is_news(reaction.favorite == favorite, reaction.favorited_at, at):
        return False
    Video.objects.filter(pk=video_id).update(
        favorites=F("favorites") + (favorite - reaction.favorite)
    )
    reaction.favorite, reaction.favorited_at = favorite, at or clock.now()
    _store(reaction, viewer, endorsed=favorite)
    return True


@transaction.atomic
def set_dismissed(*, viewer: Viewer, video_id: int, dismissed: bool) -> None:
    """Being not interested shapes the viewer's feed like a dislike, but shows in no count."""
    reaction = _locked_reaction(viewer, video_id)
    if reaction.dismissed != dismissed:
        reaction.dismissed, reaction.at = dismissed, clock.now()
        _store(reaction, viewer, endorsed=False)


def set_hidden(*, viewer: Viewer, creator: User, hidden: bool) -> None:
    if hidden:
        HiddenCreator.objects.get_or_create(viewer=viewer, creator=creator)
    else:
        HiddenCreator.objects.filter(viewer=viewer, creator=creator).delete()


def _is_news(same_state: bool, state_since: int, at: int | None) -> bool:
    """A click is news if it changes the state; an event from a log, if it is the latest word."""
    if at is None or at == state_since:
        return not same_state
    return at > state_since


def _lock(video_id: int) -> None:
    Video.objects.select_for_update().values("pk").get(pk=video_id)


def _locked_reaction(viewer: Viewer, video_id: int) -> Reaction:
    _lock(video_id)
    stored = Reaction.objects.filter(viewer=viewer, video=video_id)
    return next(iter(stored), None) or Reaction(viewer=viewer, video_id=video_id, at=0)


def _store(reaction: Reaction, viewer: Viewer, *, endorsed: bool) -> None:
    reaction.at = max(reaction.at, reaction.voted_at, reaction.favorited_at)
    reaction.stored_at = clock.now()
    reaction.save()
    still_endorsed = reaction.vote == Vote.LIKE or (reaction.favorite and not reaction.vote)
    if endorsed or not still_endorsed:
        change = Change.ENDORSED if endorsed else Change.WITHDRAWN
        # Robust: the reaction is committed, so a failing receiver must not fail the request.
        transaction.on_commit(
            lambda: reaction_changed.send(
                Reaction, viewer=viewer, video_id=reaction.video_id, change=change
            ),
            robust=True,
        )
