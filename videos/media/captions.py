"""Reads SRT or WebVTT, and writes WebVTT that holds nothing but times and lightly styled text."""

import html
import re
from collections.abc import Iterator

import charset_normalizer
from django.utils.translation import gettext as _

from videos.media.ffmpeg import BadMedia

MOST_BYTES = 2**20
UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be"]
# A few lines are too little to tell old encodings apart, so the stated language narrows them.
OLD_ENCODINGS = {
    **{"zh": ["gb18030"], "zh-hant": ["big5", "gb18030"], "ja": ["cp932"], "ko": ["cp949"]},
    **{"ar": ["cp1256"], "el": ["cp1253"], "he": ["cp1255"], "tr": ["cp1254"], "th": ["cp874"]},
    **{language: ["cp1251"] for language in ("be", "bg", "mk", "ru", "uk")},
    **{language: ["cp1250"] for language in ("cs", "hr", "hu", "pl", "ro", "sk", "sl")},
}
TIME = r"(?:(\d{1,3}):)?([0-5]?\d):([0-5]?\d)(?:[,.](\d{1,3}))?"
TIMING = re.compile(rf"{TIME}\s*-->\s*{TIME}(?:\s.*)?", re.ASCII)
LOOKS_LIKE_TIMING = re.compile(r"-?\d{1,3} ?:.{0,30}--?>")
DROPPED_MARKUP = re.compile(
    r"</?(?:font|c|v|lang|ruby|rt)(?:[\s.][^<>]{0,200})?>|<[\d:.]{9,13}>|\{\\[^{}]{0,200}\}", re.I
)
KEPT_MARKUP = re.compile(r"&lt;(/?[biu])&gt;", re.I)


def to_vtt(content: bytes, language: str) -> str:
    old = OLD_ENCODINGS.get(language) or OLD_ENCODINGS.get(language.partition("-")[0])
    encodings = UNICODE + (old or ["cp1252", "gb18030"])
    text = charset_normalizer.from_bytes(content, cp_isolation=encodings, threshold=99).best()
    cues = sorted(_cues(str(text or "")), key=lambda cue: cue[0])
    if not cues:
        raise BadMedia(_("No captions were found. Save the file as SRT or WebVTT, in UTF-8."))
    blocks = (f"{_written(start)} --> {_written(end)}\n{words}\n" for start, end, words in cues)
    return "\n".join(["WEBVTT\n", *blocks])


def spoken_text(vtt: str) -> str:
    """The words alone, of a file that `to_vtt` wrote."""
    lines = (line for line in vtt.splitlines()[1:] if "-->" not in line)
    return html.unescape(re.sub("<[^>]*>", "", " ".join(lines)))


def _cues(text: str) -> Iterator[tuple[int, int, str]]:
    lines = [line.strip() for line in re.split(r"\r{0,2}\n|\r", text.replace("\ufeff", ""))]
    starts = [number for number, line in enumerate(lines) if LOOKS_LIKE_TIMING.match(line)]
    is_vtt = text.lstrip().startswith("WEBVTT")
    for start, following in zip(starts, [*starts[1:], len(lines)], strict=False):
        timing = TIMING.fullmatch(lines[start])
        times = timing and (_read(*timing.groups()[:4]), _read(*timing.groups()[4:]))
        if not times or times[1] < times[0]:
            message = _("Line %(line)s should give a start and a later end, as in %(example)s.")
            raise BadMedia(
                message % {"line": start + 1, "example": "00:00:01,000 --> 00:00:02,500"}
            )
        body = lines[start + 1 : following]
        if is_vtt and "" in body:
            body = body[: body.index("")]  # notes and the next cue's name follow a blank line
        elif body and following < len(lines) and body[-1].isdecimal():
            body.pop()  # the next cue's number
        if words := "\n".join(filter(None, map(_as_cue_text, body))):
            yield *times, words


def _as_cue_text(line: str) -> str:
    plain = " ".join(html.unescape(DROPPED_MARKUP.sub("", line)).replace("\0", "").split())
    return KEPT_MARKUP.sub(lambda tag: f"<{tag[1].lower()}>", html.escape(plain, quote=False))


def _read(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> int:
    whole = (int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)
    return whole * 1000 + int((fraction or "").ljust(3, "0"))


def _written(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
