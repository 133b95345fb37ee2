"""Makes the people and videos that tests are about."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.models import User
from accounts.tokens import issue_token
from accounts.viewers import viewer_for
from videos import search
from videos.models import Processing, Review, Revision, Video
from videos.uploads import save_new_video


class Client(APIClient):
    """An API client that holds a token."""

    def __init__(self, token):
        super().__init__()
        self.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")

    def vote(self, video, vote):
        return self.put(f"/api/v1/videos/{video.public_id}/vote", {"vote": vote}, format="json")

    def like(self, *videos):
        for video in videos:
            assert self.vote(video, "like").status_code == 200

    def favorite(self, video):
        return self.put(f"/api/v1/videos/{video.public_id}/favorite")

    def play(self, video, **report):
        return self.post(f"/api/v1/videos/{video.public_id}/plays", report, format="json")


class Person(Client):
    def __init__(self, username, **fields):
        self.user = User.objects.create(username=username, **fields)
        self.viewer = viewer_for(self.user)
        super().__init__(issue_token(self.user))


def make_video(title="A video", *, owner=None, description="", tags=(), files=False, **fields):
    """A published video, unless `fields` say otherwise. With `files`, it has bytes to serve."""
    published = {
        "processing": Processing.READY,
        "review": Review.APPROVED,
        "published_at": timezone.now(),
        "duration": 20,
    }
    if fields.get("review", Review.APPROVED) != Review.APPROVED:
        published["published_at"] = None
    video = Video(owner=owner and owner.user, **published | fields)
    if files:
        video.mp4 = default_storage.save(f"{video.folder}/video.mp4", ContentFile(b"film" * 100))
        video.poster = default_storage.save(f"{video.folder}/poster.jpg", ContentFile(b"poster"))
    revision = Revision(title=title, description=description, tags=list(tags))
    save_new_video(video, revision)
    if video.review == Review.APPROVED:
        search.index([revision])
    return video


def titles(response):
    assert response.status_code == 200, response.content
    return [video["title"] for video in response.json()["results"]]
