"""From a path, gzipped or not, to lines of text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer

from .errors import NOT_UTF8, BadFile, bad_line

MAX_LINE_LENGTH = 65_536
MAX_CATALOGUE_BYTES = 4 * 2**20  # the largest published one has half a megabyte
GZIP_MARK = b"\x1f\x8b"
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_lines(path: Path) -> Iterator[str]:
    # Bytes that are not UTF-8 pass as surrogates, to be refused where the line is known.
    with _open(path) as file, io.TextIOWrapper(file, "utf-8-sig", "surrogateescape") as text:
        number = 0
        while line := text.readline(MAX_LINE_LENGTH + 1):
            number += 1
            if "\0" in line:
                raise bad_line(path, number, f"there is a NUL byte, so {NOT_UTF8}")
            if len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
                raise bad_line(path, number, f"the line is over {MAX_LINE_LENGTH:,} characters")
            yield line


def read_catalogue_lines(path: Path) -> Iterator[str]:
    """MovieLens publishes the same layout in Latin-1 (100k, 1M) and in UTF-8 (10M)."""
    with _open(path) as file:
        data = file.read(MAX_CATALOGUE_BYTES + 1)
    if len(data) > MAX_CATALOGUE_BYTES:
        raise BadFile(f"{path.name} is over 4 MB, too large for a MovieLens list of films.")
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "latin_1"], threshold=99)
    return io.StringIO(str(text.best()), newline=None)


@contextmanager
def _open(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP_MARK) else raw
            if file.peek(4).startswith(WORKBOOK_MARKS):
                raise BadFile(f"{path.name} is a workbook or a zip archive; save it as CSV.")
            yield file
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise BadFile(f"{path.name} is a damaged or incomplete gzip file; copy it again.") from None
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}.") from None
