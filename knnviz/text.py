"""Values and counts as people read them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd


def cell_text(value: Any) -> str:
    """Whole numbers in full, other numbers to six figures or two decimals, and a gap as nothing."""
    if isinstance(value, str | int):
        return str(value)
    if not isinstance(value, float | np.floating):
        return "" if pd.isna(value) else str(value)
    value = float(value)
    if value != value:
        return ""
    if abs(value) >= 1e15:
        return f"{value:.6g}"
    return str(int(value)) if value % 1 == 0 else f"{value:.2f}" if abs(value) >= 1e4 else f"{value:.6g}"


def exact_text(value: Any) -> str:
    """A value with every digit, and a whole number without a decimal point."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def rounded(value: float) -> str:
    """A computed number, to four figures or to the unit."""
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"


def percent(share: float) -> str:
    """Whole percents, as the map's scripts write them: never 0% for some, nor 100% for less than all."""
    share = round(share, 6)
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{int(100 * share + 0.5)}%"


def quoted(value: object) -> str:
    """A value in quotes, on one line, and short enough for a sentence."""
    text = " ".join(str(value)[:200].split())
    return f'"{text if len(text) <= 60 else text[:57] + "..."}"'


def listed(values: Sequence[object], most: int = 5) -> str:
    """`"a", "b" and 3 more`."""
    first = ", ".join(map(quoted, values[:most]))
    return first if len(values) <= most else f"{first} and {len(values) - most:,} more"


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(names: Iterable[object], most: int) -> list[str]:
    """Each name in about `most` characters, and still unlike the others."""
    texts = [cell_text(name) for name in names]
    short = [text if len(text) <= most else f"{text[: most - 1]}…" for text in texts]
    alike: dict[str, list[int]] = {}
    for i, text in enumerate(short):
        alike.setdefault(text, []).append(i)
    for places in alike.values():
        group = [texts[i] for i in places]
        if len(set(group)) > 1:  # Then the start that they share gives way to where they differ.
            shared, head = _shared_start(group), max(most // 4, 3)
            word = shared.rfind(" ") + 1
            start = word if len(shared) - word < head and word > head else max(len(shared) - 2, head)
            tails = shortened([text[start:] for text in group], max(most - head - 1, 12))
            for i, tail in zip(places, tails, strict=True):
                short[i] = f"{shared[:head]}…{tail}"
    return short


def _shared_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: next((i for i, letter in enumerate(first) if letter != last[i]), len(first))]
