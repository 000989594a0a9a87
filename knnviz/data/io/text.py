"""Delimited and blank-aligned text, as a grid."""

import csv
import io
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv

from knnviz.data.export import FORMULA_START
from knnviz.data.io.grid import blocks_of, stack, with_dittos_filled
from knnviz.data.io.limits import MARGIN_ROWS
from knnviz.data.io.options import ReadOptions
from knnviz.data.io.quotes import DITTO, with_double_quotes, with_plain_dittos, without_stray_commas
from knnviz.data.io.separators import BLANKS, NAMES, blanks_to_tabs, find_separator, sample_of
from knnviz.errors import InputError, ReadError
from knnviz.text import counted

_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252", "cp949": "Korean CP949"}
_OTHER_FORMATS = "Save the table as CSV, .xlsx or Parquet"


def read_text(
    text: str, options: ReadOptions, notes: list[str], *, verbatim: bool = False
) -> tuple[pa.Table, ReadOptions]:
    """The grid, and the options with the separator that was used.

    Unless `verbatim`, cells lose the quote with which `export` keeps a spreadsheet from running them.
    """
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text, re.IGNORECASE):
        raise InputError(f"The file holds HTML or XML, not rows of cells. {_OTHER_FORMATS}.")
    text, declared = _without_preamble(text, notes)
    text = with_plain_dittos(with_double_quotes(without_stray_commas(text)))
    separator = options.separator or declared or find_separator(sample_of(text))
    grid = _parse(blanks_to_tabs(text), "\t") if separator == BLANKS else _parse(text, separator)
    if not verbatim and re.search(f"'(?:{FORMULA_START})", text):
        grid = pa.table(
            [pc.replace_substring_regex(cells, f"^'({FORMULA_START})", r"\1") for cells in grid.columns],
            grid.column_names,
        )
    if DITTO in text or '""""' in text:
        grid = with_dittos_filled(grid, notes)
    if options.separator is None and separator != "," and grid.num_columns > 1:
        notes.append(f"Cells are separated by {NAMES.get(separator, separator)}.")
    return grid, replace(options, separator=separator)


def decode(raw: bytes, encoding: str | None, assumed: str | None, notes: list[str]) -> tuple[str, str]:
    """The text and its encoding. Unicode shows itself, but among older encodings the `assumed` one is tried first."""
    if encoding is not None:
        try:
            text = raw.decode(encoding)
        except (LookupError, ValueError):
            raise ReadError(
                f"The file cannot be read as {encoding!r}. Set another encoding.", "encoding"
            ) from None
    else:
        older = [assumed] if assumed and not assumed.lower().startswith("utf") else ["cp1252", "cp949"]
        # Symbols such as ° and £ score as noise, so no reading is refused for that. Valid UTF-8 is no accident.
        matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", *older], threshold=math.inf)
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if match is None:
            raise ReadError(
                f"The file is binary, or text in an unknown encoding. {_OTHER_FORMATS}, or set the encoding.",
                "encoding",
            )
        text, encoding = str(match), match.encoding
        if encoding != "utf_8":
            name = _ENCODINGS.get(encoding, encoding)
            notes.append(f"The text was read as {name}; if it looks wrong, set the encoding.")
    controls = len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:4_000]))
    if controls > 1 + len(text[:4_000]) // 100:
        raise ReadError(
            f"The file is binary, not a table. {_OTHER_FORMATS}, or set the encoding.", "encoding"
        )
    return text, encoding


def _without_preamble(text: str, notes: list[str]) -> tuple[str, str | None]:
    """The text with plain line ends and without comments, and the separator of any `sep=` line."""
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=([\t -!#-~])"?[,;\t ]*\n', text, re.IGNORECASE):
        return text[declared.end() :], declared[1]
    # The last comment stays, because NumPy writes the header as one. If it is not, it goes as a title.
    if comments := re.match(r"((?:#.*\n)*)# (?!of\b)(?=\w)", text):
        if comments[1]:
            notes.append(f"Skipped {counted(len(comments[1].splitlines()), 'comment line')} at the top.")
        text = text[comments.end() :]
    return text, None


def _parse(text: str, separator: str) -> pa.Table:
    """Titles and headers are ragged, so the top goes through the tolerant parser and the rest need not."""
    # A quote after a space opens a cell only if spaces are skipped. Otherwise they stay, as they came.
    spaced = '"' in text and re.search(f' "(?<=[{re.escape(separator)}\n ] ")|\\A +"', text) is not None
    head = csv.reader(_lines(text), delimiter=separator, skipinitialspace=spaced)
    try:
        top = list(islice(head, MARGIN_ROWS))
        rest = "".join(text.split("\n", head.line_num)[head.line_num :])
        width = max(map(len, top[-5:]), default=1)
        grid = stack(chain(blocks_of(top), _body(rest, separator, width, spaced)))
    except (csv.Error, UnicodeError):
        _require_closed_quotes(text, separator)
        raise InputError(f"The file is damaged, or has a cell of over 128 KB. {_OTHER_FORMATS}.") from None
    if '"' in text and any(pc.any(pc.match_substring(cells, "\n")).as_py() for cells in grid.columns):
        _require_closed_quotes(text, separator)
    return grid


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _body(text: str, separator: str, width: int, spaced: bool) -> Iterator[pa.Table]:
    """Arrow is ten times faster, but takes neither ragged rows nor a space before a quote."""
    if not spaced:
        try:
            return iter([_rectangle(text, separator, max(width, 1))])
        except pa.ArrowInvalid:
            pass
    return blocks_of(filter(None, csv.reader(_lines(text), delimiter=separator, skipinitialspace=spaced)))


def _rectangle(text: str, separator: str, width: int) -> pa.Table:
    names = [str(i) for i in range(width)]
    return arrow_csv.read_csv(
        io.BytesIO(text.encode()),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
        arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )


def _require_closed_quotes(text: str, separator: str) -> None:
    """A stray quote swallows the rows after it, and both parsers let it."""
    end = f"{re.escape(separator)}\n"
    cell = f' *+(?:"(?:[^"]++|"")*+" *|"[^"\n]*+"[^{end}]*+|(?!")[^{end}]*+)'
    sound = re.match(f"(?:{cell}(?:[{end}]|\\Z))*+", text)
    if sound and sound.end() < len(text):
        line = text.count("\n", 0, sound.end()) + 1
        raise InputError(f"A quote on line {line:,} is never closed. Close it or remove it.")
