"""Checks what a creator says about a video, and makes it a revision."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf.locale import LANG_INFO
from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from videos.files import NewFiles
from videos.limits import check_size
from videos.media import captions as caption_files
from videos.media import covers
from videos.media.ffmpeg import BadMedia
from videos.models import Caption, Revision

MOST_TAGS, LONGEST_TAG = 20, 50
TAG_SEPARATORS = re.compile(r"[,;\n\uff0c\uff1b\u3001\u060c]|(?:^|\s)#")
MOST_CAPTIONS = 10
LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}")


class Draft:
    """A revision that is checked but not stored. What is wrong raises `ValidationError`."""

    def __init__(
        self,
        *,
        title: str,
        description: str = "",
        tags: Iterable[str] = (),
        cover: "File[Any] | None" = None,
        cover_time: float | None = None,
        captions: "Sequence[File[Any]]" = (),
        caption_languages: Sequence[str] = (),
    ) -> None:
        self.revision = Revision(
            title=" ".join(title.split()),
            description=description,
            tags=clean_tags(tags),
            cover_time=cover_time,
        )
        self.captions = _read_captions(self.revision, captions, caption_languages)
        self.revision.languages = [caption.language for caption in self.captions]
        self._cover = None
        if cover is not None:
            with blaming("cover"):
                check_size(cover.size, covers.MOST_BYTES)
                self._cover = covers.make_cover(cover)

    def store_cover(self, files: NewFiles) -> None:
        if self._cover:
            self.revision.cover = files.save_cover(self._cover)
            self.revision.cover_placeholder = self._cover.placeholder


def clean_tags(typed: Iterable[str]) -> list[str]:
    """Tags as people type them: with commas or hashes between, and perhaps twice."""
    tags: dict[str, str] = {}
    for part in TAG_SEPARATORS.split(unicodedata.normalize("NFC", ",".join(typed))):
        if tag := " ".join(part.split()).lstrip("#"):
            tags.setdefault(tag.casefold(), tag)
    if len(tags) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in tags.values()):
        message = _("Use at most %(count)s tags of up to %(length)s characters, between commas.")
        raise ValidationError({"tags": message % {"count": MOST_TAGS, "length": LONGEST_TAG}})
    return list(tags.values())


def caption_languages() -> list[tuple[str, str]]:
    """Those that the upload page offers, each under its own name. The API takes any."""
    known = {code: info for code, info in LANG_INFO.items() if "name_local" in info}
    offered = (code for code in known if "-" not in code or code.startswith("zh-"))
    return [(code, str(known[code]["name_local"])) for code in sorted(offered)]


@contextmanager
def blaming(field: str, prefix: str = "") -> Iterator[None]:
    try:
        yield
    except BadMedia as error:
        raise ValidationError({field: f"{prefix}{error}"}) from None


def _read_captions(
    revision: Revision, files: "Sequence[File[Any]]", typed: Sequence[str]
) -> list[Caption]:
    languages = [language.lower().replace("_", "-") for language in typed]
    if len(files) > MOST_CAPTIONS:
        message = _("A video may have captions in %(count)s languages.") % {"count": MOST_CAPTIONS}
        raise ValidationError({"captions": message})
    distinct = len(files) == len(languages) == len(set(languages))
    if not distinct or not all(map(LANGUAGE.fullmatch, languages)):
        message = _("Give each captions file a language of its own, such as en or zh-Hans.")
        raise ValidationError({"caption_languages": message})
    captions = []
    for file, language in zip(files, languages, strict=True):
        with blaming("captions", f"({language}) "):
            check_size(file.size, caption_files.MOST_BYTES)
            vtt = caption_files.to_vtt(file.read(), language)
        captions.append(Caption(revision=revision, language=language, vtt=vtt))
    return captions
