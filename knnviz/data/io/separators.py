"""What stands between the cells of a text file."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress

BLANKS = " "
NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "vertical bars", BLANKS: "runs of blanks"}

# Any run of blanks, or else only wide runs, which lets a cell hold single spaces without quotes.
_GAPS = (r"[ \t]+", r"[ \t]{2,}|\t")


def sample_of(text: str) -> str:
    """The first lines: enough to outvote a title."""
    lines = [line for line in text[:400_000].split("\n", 120)[:120] if line.strip()]
    sample = "\n".join(lines)
    return "\n".join(lines[: max(8, len(lines) * 8_000 // (len(sample) + 1))])


def find_separator(sample: str) -> str:
    if re.fullmatch(r"[^,;\t|\d][^,;\t|\n]*(\n-?\d+(,\d+)?)+", sample):
        return ";"  # One name above one number a line: the commas are decimal marks.
    # Among equally regular splits, a comma is the likeliest to stand inside cells, as a decimal mark.
    shares = {mark: _regularity(sample, mark)[0] for mark in "\t;|,"}
    best = max(shares, key=shares.__getitem__) if any(shares.values()) else ","
    return BLANKS if _aligned(sample, best) else best


def blanks_to_tabs(text: str) -> str:
    """Blank-aligned text as tab-separated text."""
    sample = sample_of(text)
    return _retab(text, max(_GAPS, key=lambda gap: _regularity(_retab(sample, gap), "\t")[0]))


def _aligned(sample: str, rival: str) -> bool:
    """Whether runs of blanks explain the lines better than the rival separator does."""
    share, width = _regularity(blanks_to_tabs(sample), "\t")
    rival_share, rival_width = _regularity(sample, rival)
    if not rival_share:
        # Single spaces between words alone are a column of names.
        return share > 0.6 and (share == 1 or re.search(r"\d|  |\t", sample) is not None)
    if share == rival_share:
        padded = len(re.findall(r"\d {2,}[-\d]", sample)) > sample.count("\n")
        return padded and rival == "\t"
    # A space after each separator, or inside each timestamp, splits evenly too.
    separator_survives = re.search(r"[,;|] |[;|]|[^\d],|,[^\d]", re.sub(r'"[^"]*"', "", sample))
    return share > rival_share and width >= rival_width - 1 and (rival == "\t" or not separator_survives)


def _regularity(sample: str, separator: str) -> tuple[float, int]:
    """The share of lines with the usual number of cells (0 if that is one), and that number."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for row in csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True):
            widths[len(row)] += 1
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return (widths[width] / widths.total() if width > 1 else 0), width


def _retab(text: str, gap: str) -> str:
    text = "\n".join(line.strip(" \t") for line in text.split("\n"))
    pieces = re.split(r'((?<!\S)"[^"\n]*")', text) if '"' in text else [text]
    pieces[::2] = [re.sub(gap, "\t", piece) for piece in pieces[::2]]
    return "".join(pieces)
