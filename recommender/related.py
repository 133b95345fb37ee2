"""A video's neighbours: by the fans that they share and, past those, by title and tags."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db import connection

from recommender.similarity import itemcf
from videos.models import Revision, Term, Video
from videos.search import TAG_WEIGHT
from videos.words import word_hash, words

MOST_WORDS = 30
VIDEOS_PER_WORD = 200  # the latest; a word with more says little anyway
LARGE_CATALOGUE = 1000  # counting further would change no verdict on a word
COMMON_SHARE, FEWEST_FOR_COMMON = 0.3, 6


def neighbours(video_id: int) -> Iterator[int]:
    """Most similar first. The words are only looked up if the reader gets that far."""
    by_fans: list[int] = itemcf().similar(video_id)[0].tolist()
    yield from by_fans
    known = set(by_fans)
    yield from (video for video in by_words(video_id) if video not in known)


def by_words(video_id: int) -> list[int]:
    """Videos that share words of the title or tags, the rarer the better."""
    shown = Revision.objects.filter(pk__in=Video.objects.filter(pk=video_id).values("revision"))
    title, tags = shown.values_list("title", "tags").first() or ("", [])
    in_tags = [word_hash(word) for word in words(" ".join(tags), for_query=True)]
    in_title = [word_hash(word) for word in words(title, for_query=True)]
    wanted = list(dict.fromkeys(in_tags[: MOST_WORDS // 2] + in_title))[:MOST_WORDS]
    catalogue = Video.objects.values("pk")[:LARGE_CATALOGUE].count()
    common = min(VIDEOS_PER_WORD, max(FEWEST_FOR_COMMON, COMMON_SHARE * catalogue))

    scores: Counter[int] = Counter()
    for word, videos in _videos_with(wanted).items():
        # A common tag is a topic. A common word in titles is "the".
        if word in in_tags or len(videos) < common:
            scores.update(dict.fromkeys(videos, round(100 * math.log1p(catalogue / len(videos)))))
    del scores[video_id]
    return sorted(scores, key=lambda video: (-scores[video], -video))


def _videos_with(hashes: list[int]) -> dict[int, list[int]]:
    # By hand, because the ORM cannot put a limit on each part of a union on SQLite.
    latest = (
        f"SELECT word, video_id FROM {Term._meta.db_table} WHERE word = %s"
        f" AND weight >= {TAG_WEIGHT} ORDER BY video_id DESC LIMIT {VIDEOS_PER_WORD}"
    )
    found = defaultdict(list)
    if hashes:
        parts = (f"SELECT * FROM ({latest}) AS part{number}" for number in range(len(hashes)))
        with connection.cursor() as cursor:
            cursor.execute(" UNION ALL ".join(parts), hashes)
            for word, video in cursor.fetchall():
                found[word].append(video)
    return found
