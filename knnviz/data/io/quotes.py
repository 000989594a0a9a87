"""Marks in a text file that only look like its quotes or its separator."""

import re

DITTO = "\u3003"
_EDGE = r"[,;\t| ]"
# A cell in single quotes, in which a quote is doubled.
_SINGLE_QUOTED = re.compile(rf"(?:^|(?<={_EDGE}))'((?:[^'\n]|'')*)'(?={_EDGE}|$)", re.MULTILINE)


def with_double_quotes(text: str) -> str:
    """A file whose cells are in single quotes, as if they were in double ones."""
    lines = text[:20_000].split("\n", 100)[:100]
    if '"' in text[:20_000] or "'" not in text[:20_000]:
        return text
    quoted = [len(_SINGLE_QUOTED.findall(line)) for line in lines if line]
    whole_header = quoted[0] > 1 and not re.sub(_EDGE, "", _SINGLE_QUOTED.sub("", lines[0]))
    if not whole_header and 2 * sum(map(bool, quoted)) <= len(quoted):
        return text
    return _SINGLE_QUOTED.sub(lambda cell: '"' + cell[1].replace("''", "'").replace('"', '""') + '"', text)


def without_stray_commas(text: str) -> str:
    """A spreadsheet that opens a semicolon file as if it had commas pads its lines with them on saving."""
    if not re.match(r".*;.*,$", text[:100_000].partition("\n")[0]):
        return text
    return "\n".join(line.rstrip(",") for line in text.split("\n"))


def with_plain_dittos(text: str) -> str:
    """Where each quote stands alone in a full line, it means "as above", and opens no cell."""
    first = text.find('"')
    if first < 0 or text[first + 1 : first + 2] not in ",;\t|\n":
        return text
    header = text.partition("\n")[0]
    separator = max(",;\t|", key=header.count)
    for line in re.findall(r'^[^"\n]*".*', text, re.MULTILINE):
        cells = line.split(separator)
        if len(cells) != header.count(separator) + 1 or any(
            '"' in cell and cell.strip() != '"' for cell in cells
        ):
            return text
    return text.replace('"', DITTO)
