"""Names of users and videos, and the checks that they share with titles."""

import re
import unicodedata
from pathlib import Path

from .errors import NOT_UTF8, BadValue, bad_line, quoted
from .files import read_lines

MAX_NAME_LENGTH = 150
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
UNDECODED_BYTE = re.compile(r"[\udc80-\udcff]")


def clean_name(text: str) -> str:
    # Files joined end to end carry a byte-order mark in the middle.
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").strip())


def parse_text(text: str, what: str, max_length: int = MAX_NAME_LENGTH) -> str:
    text = clean_name(text)
    if not text:
        raise BadValue(f"the {what} is empty")
    if not text.isprintable():
        if UNDECODED_BYTE.search(text):
            raise BadValue(NOT_UTF8)
        if CONTROL_CHARACTER.search(text):
            raise BadValue(f"the {what} {quoted(text)} has a control character")
    if len(text) > max_length:
        raise BadValue(f"the {what} {quoted(text)} is over {max_length} characters")
    return text


def read_names(path: Path) -> list[str]:
    """One name a line, in order, without repeats."""
    names: dict[str, None] = {}
    for line, text in enumerate(read_lines(path), start=1):
        try:
            if clean_name(text):
                names[parse_text(text, "name")] = None
        except BadValue as cause:
            raise bad_line(path, line, cause) from None
    return list(names)
