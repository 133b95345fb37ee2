import json
import shutil
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from moderation.models import Decision
from tests.cast import titles
from tests.media import make_film, make_picture, streams_of


def test_a_folder_is_converted_and_published_and_each_bad_file_is_named(owner, visitor, tmp_path):
    (tmp_path / "trip").mkdir()
    film = make_film(tmp_path / "trip" / "-海 100%.mp4", size="480x640", seconds=0.2)
    shutil.copy(film, tmp_path / ".hidden.mp4")
    make_picture(tmp_path / "photo.jpg")
    arguments = [tmp_path, tmp_path / "missing.mp4", "--owner=owner", "--approve", "--json"]

    with pytest.raises(CommandError, match="2 of 3"):
        call_command("import_videos", *arguments, stdout=(output := StringIO()))

    photo, good, missing = json.loads(output.getvalue())
    assert (good["file"], good["status"], good["error"]) == (str(film), "published", None)
    assert [streams_of(path)["video"]["width"] for path in good["renditions"]] == [480, 360]
    assert (photo["id"], photo["status"], photo["renditions"]) == (None, "failed", [])
    assert "a photo" in photo["error"]
    assert "no such file" in missing["error"]
    assert titles(visitor.get("/api/v1/videos")) == ["-海 100%"]
    assert Decision.objects.get().moderator is None
    assert film.exists()


def test_an_import_needs_a_known_owner_and_waits_for_review(owner, moderator, tmp_path):
    film = make_film(tmp_path / "film.mp4", sound=False)
    with pytest.raises(CommandError, match='no account "nobody"'):
        call_command("import_videos", film, "--owner=nobody")
    call_command("import_videos", film, "--owner=owner", stdout=StringIO())
    assert titles(moderator.get("/api/v1/review")) == ["film"]
