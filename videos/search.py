"""Search over approved titles, tags, descriptions and captions, alike on every database."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Count, Sum

from clipwell.paging import Page, page_by_key
from videos.cards import Card, cards_by_key
from videos.media.captions import spoken_text
from videos.models import Revision, Term
from videos.visibility import listed
from videos.words import word_hash, words

TITLE_WEIGHT, TAG_WEIGHT, DESCRIPTION_WEIGHT, CAPTION_WEIGHT = 4, 3, 1, 1
LONGEST_QUERY = 200


def index(revisions: Iterable[Revision]) -> None:
    """Make these revisions what search knows of their videos."""
    revisions = list(revisions)
    Term.objects.filter(video__in=[revision.video_id for revision in revisions]).delete()
    terms = (
        Term(word=word_hash(word), video_id=revision.video_id, weight=weight)
        for revision in revisions
        for word, weight in _weights(revision).items()
    )
    Term.objects.bulk_create(terms, 2000)


def search(query: str, *, cursor: str, limit: int) -> Page[Card]:
    """The videos that have every word of the query, best match first."""
    wanted = {word_hash(word) for word in words(query[:LONGEST_QUERY], for_query=True)}
    matches = (
        listed()
        .filter(terms__word__in=wanted)
        .values("id")
        .annotate(found=Count("*"), relevance=Sum("terms__weight"))
        .filter(found=len(wanted))
    )
    page = page_by_key(matches, ("-relevance", "-id"), cursor, limit)
    cards = cards_by_key(listed(), (match["id"] for match in page.results))
    return Page(list(cards.values()), page.cursor)


def _weights(revision: Revision) -> Counter[str]:
    weights: Counter[str] = Counter()
    captions = revision.captions.all() if revision.languages else []
    for text, weight in [
        (revision.title, TITLE_WEIGHT),
        (" ".join(revision.tags), TAG_WEIGHT),
        (revision.description, DESCRIPTION_WEIGHT),
        (" ".join(spoken_text(caption.vtt) for caption in captions), CAPTION_WEIGHT),
    ]:
        weights.update(dict.fromkeys(words(text), weight))
    return weights
