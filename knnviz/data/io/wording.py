"""Pieces of notes and messages."""

from collections.abc import Sequence


def quoted(value: object) -> str:
    """A value in quotes, on one line, and short enough for a sentence."""
    text = " ".join(str(value)[:200].split())
    return f'"{text if len(text) <= 60 else text[:57] + "..."}"'


def listed(values: Sequence[object], most: int = 5) -> str:
    """`"a", "b" and 3 more`."""
    shown = ", ".join(map(quoted, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"
