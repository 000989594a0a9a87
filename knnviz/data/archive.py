"""The `.knnviz` file: a zip of the source as it came and a JSON manifest. docs/workspaces.md gives the format."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import msgspec

from knnviz.data.changes import CHANGE_NAMES, Change, Changes, SetKind, SetRole, SetTarget, SetTask
from knnviz.data.dataset import Dataset, Role, Task
from knnviz.data.generators import GENERATORS
from knnviz.data.interpretation import Kind, kind_of
from knnviz.data.io import limits
from knnviz.data.io.options import ReadOptions
from knnviz.data.io.records import Reading
from knnviz.data.sketch import Sketch, SketchRecord
from knnviz.data.sources import BUILT_IN, BuiltIn, File, Generated, Source, Table, TableFile
from knnviz.errors import InputError

FORMAT = 1
SUFFIX = ".knnviz"
_MANIFEST, _SOURCE, _NEW_ROWS = "knnviz.json", "source", "new-rows"
# In a zip file, the name of the first member starts at this byte.
_FIRST_NAME = 30
_CHANGE_TYPES = {name: kind for kind, name in CHANGE_NAMES.items()}


@dataclass(frozen=True)
class Guesses:
    """How the table was understood when it was saved, so that other guesses in a later release change nothing."""

    rows: int
    roles: dict[str, Role]
    kinds: dict[str, Kind]
    task: Task | None
    options: ReadOptions | None


@dataclass(frozen=True)
class Archive:
    source: Source
    changes: Changes
    guesses: Guesses
    settings: Mapping[str, Any]  # JSON values, which the workspace interprets
    new_rows: TableFile | None = None


@dataclass(frozen=True)
class _Manifest:
    source: dict[str, Any]
    changes: list[dict[str, Any]]
    guesses: Guesses
    settings: dict[str, Any]
    new_rows: dict[str, Any] | None


def guesses_of(table: Table, data: Dataset) -> Guesses:
    """`data` is the result of `interpret_columns`."""
    kinds = {name: kind_of(column) for name, column in data.table.items()}
    options = table.options if isinstance(table, Reading) else None
    return Guesses(len(data.table), dict(data.roles), kinds, data.task, options)


def change_records(changes: Changes) -> list[dict[str, Any]]:
    return [{"change": CHANGE_NAMES[type(change)], **vars(change)} for change in changes]


def changes_from_records(records: Any) -> Changes:
    """Raises ValueError unless these are what `change_records` writes."""
    try:
        return tuple(msgspec.convert(record, _CHANGE_TYPES[record["change"]]) for record in records)
    except (KeyError, TypeError, msgspec.ValidationError) as error:
        raise ValueError(f"not a list of changes: {error}") from None


def write_archive(archive: Archive) -> bytes:
    manifest = {
        "format": FORMAT,
        "source": _source_record(archive.source),
        "changes": change_records(archive.changes),
        "guesses": asdict(archive.guesses),
        "settings": dict(archive.settings),
        "new_rows": archive.new_rows and _source_record(archive.new_rows),
    }
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
        members.writestr(_MANIFEST, json.dumps(manifest, indent=1, allow_nan=False))
        if isinstance(archive.source, TableFile):
            members.writestr(_SOURCE, archive.source.file.content)
        if archive.new_rows:
            members.writestr(_NEW_ROWS, archive.new_rows.file.content)
    return saved.getvalue()


def is_archive(file: File) -> bool:
    """Whether a file is meant as a saved workspace, even if it is too damaged to open."""
    return file.content.startswith(_MANIFEST.encode(), _FIRST_NAME) or file.name.lower().endswith(SUFFIX)


def read_archive(file: File) -> Archive:
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as members:
            for member in members.infolist():
                limits.check_bytes(member.file_size)
            record = json.loads(members.read(_MANIFEST))
            _require_known_format(record["format"])
            manifest = msgspec.convert(record, _Manifest)
            source = _source_from_record(manifest.source, members)
            new_rows = (
                _file_from_record(manifest.new_rows, members.read(_NEW_ROWS)) if manifest.new_rows else None
            )
        changes = changes_from_records(manifest.changes)
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(msgspec.ValidationError, LookupError, TypeError, ValueError),
    ) as error:
        raise InputError(
            "The file is damaged, or is not a saved workspace. Save it again, or open the original table."
        ) from error
    return Archive(source, changes, manifest.guesses, manifest.settings, new_rows)


def restore(
    archive: Archive, read: Callable[[Source], Table], interpret: Callable[[Source, Changes], Dataset]
) -> tuple[Source, Changes]:
    """The source and changes that give the table as it was saved, whatever would be guessed now."""
    source, changes, saved = archive.source, archive.changes, archive.guesses
    if isinstance(source, TableFile) and saved.options:
        table = read(source)
        if isinstance(table, Reading) and table.options != saved.options:
            source = replace(source, options=saved.options)
    data = interpret(source, changes)
    if len(data.table) != saved.rows or data.roles.keys() != saved.roles.keys():
        raise InputError(
            "The workspace is damaged: its table does not have the rows and columns that were saved. "
            "Open the original table."
        )
    for corrections in (_other_kinds, _other_roles, _other_task):
        if more := corrections(data, saved):
            changes += tuple(more)
            data = interpret(source, changes)
    return source, changes


def _other_kinds(data: Dataset, saved: Guesses) -> list[Change]:
    kinds = {name: kind_of(column) for name, column in data.table.items()}
    return [SetKind(name, kind) for name, kind in saved.kinds.items() if kinds.get(name) != kind]


def _other_roles(data: Dataset, saved: Guesses) -> list[Change]:
    return [
        SetTarget(name) if role == "target" else SetRole(name, role)
        for name, role in saved.roles.items()
        if data.roles[name] != role
    ]


def _other_task(data: Dataset, saved: Guesses) -> list[Change]:
    return [SetTask(saved.task, data.target)] if saved.task and saved.task != data.task else []


def _require_known_format(version: object) -> None:
    if not isinstance(version, int) or version < 1:
        raise ValueError(version)
    if version > FORMAT:
        raise InputError(
            f"The workspace was saved by a newer knnviz, in format {version}; this one reads up to format "
            f"{FORMAT}. Upgrade knnviz to open it."
        )


def _source_record(source: Source) -> dict[str, Any]:
    if isinstance(source, TableFile):
        return {"type": "file", "name": source.name, "options": asdict(source.options)}
    if isinstance(source, Sketch):
        return {"type": "sketch", **vars(source.to_record())}
    return {"type": "built_in" if isinstance(source, BuiltIn) else "generated", **asdict(source)}


def _source_from_record(record: dict[str, Any], members: zipfile.ZipFile) -> Source:
    kind = record["type"]
    if kind == "file":
        return _file_from_record(record, members.read(_SOURCE))
    if kind == "sketch":
        return Sketch.from_record(msgspec.convert(record, SketchRecord))
    if kind == "built_in" and record["name"] in BUILT_IN:
        return BuiltIn(record["name"])
    if kind == "generated" and record["name"] in GENERATORS:
        return msgspec.convert(record, Generated)
    raise ValueError(kind)


def _file_from_record(record: dict[str, Any], content: bytes) -> TableFile:
    file = File(msgspec.convert(record["name"], str), content)
    return TableFile(file, msgspec.convert(record["options"], ReadOptions))
