"""Compressed files, and what a library's failure on a damaged one means."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from knnviz.data.io import limits
from knnviz.errors import InputError
from knnviz.text import listed

ZIP = b"PK\x03\x04"
_OPENERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_OTHER_PACKINGS = (b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"Rar!\x1a")
# What comes along in a zip file and is no table.
_PACKAGING = re.compile(
    r"(^|/)(\.|__MACOSX|readme|licen[cs]e)|\.(md|names|pdf|html?|docx?|png|jpe?g)$|/$", re.I
)


@contextmanager
def damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the workbook library is not an Exception.
        raise InputError(f"The {kind} is damaged or has a password. Save it again, or as CSV.") from error


def unpacked(raw: bytes) -> bytes:
    """The one file inside a compressed file. Any other, and a workbook, comes back as it is."""
    opener = next((opener for start, opener in _OPENERS.items() if re.match(start, raw)), None)
    with damage("compressed file"):
        if opener:
            with opener(io.BytesIO(raw)) as stream:
                raw = _within_limit(stream)
        elif raw.startswith(ZIP):
            raw = _only_table(raw)
    if raw.startswith(_OTHER_PACKINGS) or raw.startswith(b"ustar", 257):
        raise InputError(
            "The file is a tar, 7z, RAR or Zstandard archive. Unpack it first, or use .zip or .gz."
        )
    return raw


def _only_table(raw: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        names = archive.namelist()
        if {"[Content_Types].xml", "mimetype", "xl/workbook.xml"} & set(names):
            return raw
        tables = [name for name in names if not _PACKAGING.search(name)]
        if not tables:
            raise InputError("The zip file holds no table. Choose another file.")
        if len(tables) > 1:
            raise InputError(f"The zip file holds several files: {listed(tables)}. Unpack it, and open one.")
        with archive.open(tables[0]) as stream:
            return _within_limit(stream)


def _within_limit(stream: Any) -> bytes:
    content = stream.read(limits.MAX_BYTES + 1)
    if len(content) > limits.MAX_BYTES:
        raise InputError(
            f"The file unpacks to over the limit of {limits.MAX_BYTES >> 20} MB. Keep fewer rows or columns."
        )
    return content
