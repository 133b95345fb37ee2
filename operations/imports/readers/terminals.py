"""Lists of set-top boxes."""

from pathlib import Path
from typing import NamedTuple

from .errors import BadValue, bad_line, quoted
from .names import clean_name, parse_text
from .tables import Columns, Table

COLUMNS = Columns(("terminal",), ("label", "owner"))


class TerminalRow(NamedTuple):
    line: int
    label: str
    owner: str  # empty for none


def read_terminals(path: Path) -> dict[str, TerminalRow]:
    terminals: dict[str, TerminalRow] = {}
    for line, (name, label, owner) in Table(path).find_header(COLUMNS)[1]:
        try:
            name = parse_text(name, "terminal")
            label = parse_text(clean_name(label) or name, "label")
            row = TerminalRow(line, label, clean_name(owner) and parse_text(owner, "owner"))
            first = terminals.setdefault(name, row)
            if first[1:] != row[1:]:
                raise BadValue(
                    f"the terminal {quoted(name)} has other details on line {first.line}"
                )
        except BadValue as cause:
            raise bad_line(path, line, cause) from None
    return terminals
