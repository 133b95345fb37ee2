"""Videos that a log names but that the site has no file for."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import OuterRef, Subquery

from clipwell import clock
from clipwell.database import batches
from operations.demo.clips import render_stand_in
from operations.imports.readers import VideoDetails
from videos import search
from videos.models import Processing, Review, Revision, Video

CLIP, POSTER = "stand-in/video.mp4", "stand-in/poster.jpg"


def videos_named(names: Sequence[str]) -> dict[str, int]:
    """The keys of the videos that exist among these names: imported names, then public ids."""
    found: dict[str, int] = {}
    for batch in batches(names):
        for column in ("public_id", "imported_name"):
            found |= dict(
                Video.objects.filter(**{f"{column}__in": batch}).values_list(column, "pk")
            )
    return {name: found[name] for name in names if name in found}


def create_stand_ins(since: Mapping[str, int], details: Mapping[str, VideoDetails]) -> None:
    """Published videos without a creator, one for each name, dated `since` that time."""
    if since:
        _store_shared_clip()
    for batch in batches(list(since)):
        Video.objects.bulk_create((_stand_in(name, since[name]) for name in batch), 1000)
        created = Video.objects.filter(imported_name__in=batch)
        revisions = [
            _revision(pk, details.get(str(name)) or VideoDetails(f"Video {name}", ()))
            for pk, name in created.values_list("pk", "imported_name")
        ]
        Revision.objects.bulk_create(revisions, 1000)
        first_revision = Revision.objects.filter(video=OuterRef("pk"), number=1).values("pk")
        created.update(revision=Subquery(first_revision))
        search.index(revisions)


def describe_stand_ins(keys: Mapping[str, int], details: Mapping[str, VideoDetails]) -> int:
    """Give earlier stand-ins the details of a videos file. Returns how many changed."""
    wanted = {keys[name]: details[name] for name in details if name in keys}
    changed = []
    for batch in batches(list(wanted)):
        for old in Revision.objects.filter(
            pk__in=Video.objects.filter(pk__in=batch, mp4=CLIP).values("revision")
        ):
            if VideoDetails(old.title, tuple(old.tags)) != wanted[old.video_id]:
                new = _revision(old.video_id, wanted[old.video_id], old.number + 1)
                new.save()
                Video.objects.filter(pk=old.video_id).update(revision=new)
                changed.append(new)
    for revisions in batches(changed):
        search.index(revisions)
    return len(changed)


def _stand_in(name: str, since: int) -> Video:
    date = clock.as_datetime(since)
    return Video(
        imported_name=name,
        processing=Processing.READY,
        review=Review.APPROVED,
        created_at=date,
        published_at=date,
        mp4=CLIP,
        poster=POSTER,
    )


def _revision(video_id: int, details: VideoDetails, number: int = 1) -> Revision:
    return Revision(video_id=video_id, number=number, title=details.title, tags=list(details.tags))


def _store_shared_clip() -> None:
    if default_storage.exists(POSTER):  # stored last, so the clip is whole
        return
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder) / Path(name).name for name in (CLIP, POSTER)}
        render_stand_in(*paths.values())
        for name, path in paths.items():
            default_storage.delete(name)
            with path.open("rb") as content:
                default_storage.save(name, File(content))
