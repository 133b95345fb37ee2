import pytest

from clipwell.progress import silent
from engagement.models import Play, Reaction
from operations.demo.clips import CLIPS
from operations.demo.seed import WAITING_FOR_REVIEW, NotEmpty, fill_demo
from recommender.models import TrainingRun
from tests.cast import Person, make_video, titles
from videos.models import Video

ONE_OF_EACH_TOPIC = list({clip.topic: clip for clip in CLIPS}.values())


def test_the_demo_is_filled_once_with_clips_viewers_a_model_and_a_queue(visitor):
    fill_demo(silent, ONE_OF_EACH_TOPIC)
    plays = Play.objects.count()
    fill_demo(silent, ONE_OF_EACH_TOPIC)

    published = visitor.get("/api/v1/feed").json()["results"]
    assert len(published) == len(ONE_OF_EACH_TOPIC) - WAITING_FOR_REVIEW
    for video in published:
        assert "Generated" in video["description"]
        assert b"ftyp" in visitor.get(video["video_url"]).getvalue()
        assert video["title"] in titles(visitor.get("/api/v1/search", {"q": video["title"]}))
    moderator = Person("moderator", is_moderator=True)
    assert len(titles(moderator.get("/api/v1/review"))) == WAITING_FOR_REVIEW
    assert sum(video["plays"] for video in published) == Play.objects.count() == plays > 0
    assert Reaction.objects.exists()
    assert TrainingRun.objects.get().status == TrainingRun.Status.PUBLISHED


def test_the_demo_does_not_fill_a_site_that_has_a_video(empty_site):
    make_video()
    with pytest.raises(NotEmpty):
        fill_demo(silent, ONE_OF_EACH_TOPIC)
    assert Video.objects.count() == 1
