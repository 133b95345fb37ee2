from enum import Enum, auto

from django.dispatch import Signal


class Change(Enum):
    ENDORSED = auto()  # liked or favorited
    WITHDRAWN = auto()  # the last endorsement was taken back, or a dislike given


# Sent after commit, with `viewer`, `video_id` and `change`.
reaction_changed = Signal()
