"""What the operator is told when a file cannot be read."""

from pathlib import Path

NOT_UTF8 = 'this is not UTF-8 text; save the file as "CSV UTF-8"'


class BadFile(Exception):
    """`str()` is the whole message for the operator."""


class BadValue(Exception):
    """The cause alone, from code that does not know the file or the line."""


def bad_line(path: Path, line: int, cause: object) -> BadFile:
    return BadFile(f"{path.name}, line {line}: {cause}.")


def quoted(text: str) -> str:
    """A value made short and safe to print on a terminal."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:40])
    return f'"{shown}..."' if len(text) > 40 else f'"{shown}"'
