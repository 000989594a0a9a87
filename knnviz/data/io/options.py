"""How a file is written."""

from dataclasses import dataclass

from knnviz.errors import InputError, require_choice


@dataclass(frozen=True)
class ReadOptions:
    """How a file is written. None means work it out; the separator " " means runs of blanks."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        require_choice("decimal", self.decimal, (None, ".", ","))
        if not isinstance(self.header, bool | None):
            raise InputError(f"header is {self.header!r}. Choose True, False or None.")
        for name in ("sheet", "separator", "encoding"):
            if not isinstance(getattr(self, name), str | None):
                raise InputError(f"{name} is {getattr(self, name)!r}. Give it as text.")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(f"separator is {mark!r}. Give one ASCII character, such as ',' or ';'.")
