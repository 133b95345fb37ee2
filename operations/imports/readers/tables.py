"""Finds the table in a file as a spreadsheet saves it, and puts its columns in order."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain, islice, product
from operator import itemgetter
from pathlib import Path

from .errors import BadFile, BadValue, bad_line, quoted
from .files import read_lines
from .names import clean_name

DELIMITERS = ",;\t"
MAX_HEADER_LINE = 50
MAX_BLANK_ROWS = 2**20  # a whole sheet

Rows = Iterator[tuple[int, Sequence[str]]]  # the line's number and its cells


@dataclass(frozen=True)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()


class Table:
    """A file whose first lines can be looked at before its rows are read, once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.delimiter = ","
        rest = read_lines(path)
        self.top = list(islice(rest, MAX_HEADER_LINE))
        self.lines = chain(self.top, rest)

    def starts_like(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match("".join(self.top).lstrip()))

    def find_header(self, *choices: Columns) -> tuple[Columns, Rows]:
        """The choice that the header matches, and the rows in the order of its columns."""
        if not any(map(str.strip, self.top)) and len(self.top) < MAX_HEADER_LINE:
            raise BadFile(f"{self.path.name} is empty.")
        candidates = [
            (line, delimiter, [name.lower() for name in _cells(text, delimiter)], columns)
            for line, text in enumerate(self.top, start=1)
            for delimiter in DELIMITERS
            for columns in choices
        ]
        for line, delimiter, header, columns in candidates:
            if set(columns.required) <= set(header):
                self.delimiter = delimiter
                return columns, self._rows_below(line, header, columns)
        # The line that comes closest to a header tells the operator what to rename.
        line, _, header, columns = max(candidates, key=lambda c: len({*c[2]} & {*c[3].required}))
        missing = [name for name in columns.required if name not in header]
        expected = f"expected the header {','.join(columns.required)}"
        if len(missing) == len(columns.required):
            raise BadFile(f"{self.path.name}: {expected} in the first {MAX_HEADER_LINE} lines.")
        raise bad_line(self.path, line, f"there is no {' or '.join(missing)} column; {expected}")

    def _rows_below(self, line: int, header: list[str], columns: Columns) -> Rows:
        while not header[-1]:
            header.pop()
        width = len(header)
        try:
            positions = _positions(header, columns)
        except BadValue as cause:
            raise bad_line(self.path, line, cause) from None
        # Sorting a sheet can move the header down, and rows must not be dropped as a title.
        above = _cells(self.top[line - 2], self.delimiter) if line > 1 else []
        if all(at < len(above) and above[at] for at in positions[: len(columns.required)]):
            raise bad_line(self.path, line - 1, "this row is above the header; move or delete it")

        pick = itemgetter(*positions)
        lines = islice(self.lines, line, None)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        filled = line
        first = line = line + 1
        try:
            for cells in reader:
                if (cells and cells[0].strip()) or "".join(cells).strip():
                    if len(cells) != width:
                        cells = self._fitted(line, cells, width)
                    cells.append("")  # what an absent column reads
                    yield line, pick(cells)
                    filled = line
                elif line - filled > MAX_BLANK_ROWS:
                    raise bad_line(self.path, filled, f"over {MAX_BLANK_ROWS:,} blank rows follow")
                line = first + reader.line_num
        except csv.Error:
            raise bad_line(self.path, line, "a quotation mark is misplaced or unclosed") from None

    def _fitted(self, line: int, cells: list[str], width: int) -> list[str]:
        if "".join(cells[width:]).strip():
            cause = f"the row has {len(cells)} values but the header has {width}"
            fix = f"put quotation marks around a value that contains {quoted(self.delimiter)}"
            raise bad_line(self.path, line, f"{cause}; {fix}")
        return cells[:width] + [""] * (width - len(cells))


def split_rows(path: Path, lines: Iterable[str], separator: str, width: int) -> Rows:
    """Rows of a file that has neither a header nor quoting."""
    for line, text in enumerate(lines, start=1):
        cells = text.strip().split(separator)
        if len(cells) == width:
            yield line, cells
        elif any(cells):
            raise bad_line(path, line, f"expected {width} values but found {len(cells)}")


def _cells(text: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return [clean_name(cell) for cell in cells]


def _positions(header: list[str], columns: Columns) -> list[int]:
    known = columns.required + columns.optional
    for name in known:
        if header.count(name) > 1:
            raise BadValue(f"the header has the column {name} more than once")
    # Unknown columns are ignored, so a misspelt optional one would be lost without a word.
    absent = [name for name in columns.optional if name not in header]
    for name, other in product(absent, header):
        if name[:5] in other or SequenceMatcher(a=name, b=other).ratio() >= 0.8:
            raise BadValue(f"is the column {quoted(other)} meant as {name}? Rename or drop it")
    return [header.index(name) if name in header else len(header) for name in known]
