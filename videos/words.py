"""Cuts text in any language into the words that search compares."""

import hashlib
import re
import unicodedata
from itertools import pairwise

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: scripts in which spaces do not mark the words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Latin, Greek and Cyrillic accents, and the optional vowel marks of Hebrew and Arabic.
ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
# Indic vowel signs are part of a word, though `\w` leaves them out.
RUNS = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0981-\u0dff])+)")


def words(text: str, *, for_query: bool = False) -> list[str]:
    """Words without case, accents or character width.

    A run without spaces gives its pairs of characters, and its single characters too, so that
    a query of one character finds it. A longer query needs only the pairs.
    """
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    found = []
    for unspaced, word in RUNS.findall(unicodedata.normalize("NFC", plain)):
        if word:
            found.append(word)
        else:
            found += [first + second for first, second in pairwise(unspaced)]
            if not for_query or len(unspaced) == 1:
                found += unspaced
    return found


def word_hash(word: str) -> int:
    """An integer compares the same way in every database, whatever its collation."""
    return int.from_bytes(hashlib.blake2b(word.encode(), digest_size=8).digest(), signed=True)
