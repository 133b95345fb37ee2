"""Reads event logs, video lists and name lists. Knows nothing of Django or the database."""

from .errors import BadFile
from .events import Action, Event, read_events
from .names import clean_name, read_names
from .terminals import read_terminals
from .videos import VideoDetails, read_videos

__all__ = [
    "Action",
    "BadFile",
    "Event",
    "VideoDetails",
    "clean_name",
    "read_events",
    "read_names",
    "read_terminals",
    "read_videos",
]
