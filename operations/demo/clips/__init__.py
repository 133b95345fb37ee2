"""The demo site's clips: looping illustrations, painted here and encoded with ffmpeg."""

from .catalog import CLIPS, Clip
from .rendering import render, render_stand_in

__all__ = ["CLIPS", "Clip", "render", "render_stand_in"]
