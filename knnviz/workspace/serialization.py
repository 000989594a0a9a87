"""A workspace as a link or a saved file. Both hold the same settings by name, and the same list of changes.

These names and their meanings are a promise to everyone who has kept either: see docs/links.md and
docs/workspaces.md.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import msgspec

from knnviz.data.archive import (
    Archive,
    change_records,
    changes_from_records,
    guesses_of,
    read_archive,
    restore,
    write_archive,
)
from knnviz.data.changes import Changes
from knnviz.data.sources import File, Generated
from knnviz.errors import InputError
from knnviz.workspace.cache import Cache
from knnviz.workspace.record import Workspace, public_source
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import OPTIONS, RANGES, TYPES, Settings

LINK_FORMAT = "1"
_OF_A_GENERATOR = {field.name: field.type for field in fields(Generated) if field.name != "name"}
_TYPES: dict[str, Any] = {"data": str} | _OF_A_GENERATOR | TYPES
_ALWAYS = ("metric", "weights", "scaling", "columns", "k")
_IF_SET = (
    *("p", "drop_outliers", "x", "y", "pca", "row", "query", "links", "zoom", "colour", "mistakes", "same"),
    *("scheme", "folds", "by", "holdout", "test", "split_seed", "scoring", "max_k", "inverse"),
    *("class_weight", "positive", "threshold", "stratify", "in_fold", "linear"),
)
# Tabs that a saved file may name, and that are now a page and a menu.
_MOVED_TABS = ("predict", "export")
# A link with any of these keys, and no view of its own, shows axes.
_SPEAK_OF_AXES = {"v", "x", "y", "pca", "query", "zoom"}
LINK_KEYS = ("data", *_ALWAYS, *_OF_A_GENERATOR, *_IF_SET, "view", "edits", "changes")


def checked(name: str, value: Any) -> Any:
    """A setting's value, from the types of JSON. Raises ValueError if the setting cannot take it."""
    try:
        value = msgspec.convert(value, _TYPES[name])
    except (KeyError, msgspec.ValidationError) as error:
        raise ValueError(name) from error
    parts = () if value is None else value if isinstance(value, tuple) else (value,)
    if name in OPTIONS:
        valid = all(part in OPTIONS[name] for part in parts)
    elif name in RANGES:
        valid = all(RANGES[name][0] <= part <= RANGES[name][1] for part in parts)
    else:
        valid = all(math.isfinite(part) for part in parts if isinstance(part, float))
    if name == "zoom" and value is not None:
        left, bottom, right, top = value
        valid = valid and left < right and bottom < top
    if not valid:
        raise ValueError(name)
    return value


def to_link(workspace: Workspace) -> dict[str, str]:
    """The keys of a link. There are none for a person's own data: even its column names stay out of the address."""
    source = workspace.source
    if not workspace.is_public:
        return {}
    settings, start = workspace.settings.by_name(), Workspace.of(source).settings.by_name()
    values = {"data": source.name} | {name: settings[name] for name in _ALWAYS}
    if isinstance(source, Generated):
        values |= {name: getattr(source, name) for name in _OF_A_GENERATOR}
    values |= {name: settings[name] for name in _IF_SET if settings[name] != start[name]}
    if settings["view"] != "axes":
        values["view"] = settings["view"]
    if workspace.changes:
        values["changes"] = json.dumps(change_records(workspace.changes), separators=(",", ":"))
    return {"v": LINK_FORMAT} | {name: _to_text(value) for name, value in values.items()}


def from_link(parameters: Mapping[str, str]) -> tuple[Workspace, list[str]]:
    """The workspace in a link, and a note for each value that could not be used."""
    values, notes = {}, []
    if parameters.get("v", LINK_FORMAT) != LINK_FORMAT:
        notes.append("This link is from a newer knnviz, so parts of it may be read differently.")
    for name in LINK_KEYS:
        if name in parameters:
            try:
                values[name] = _from_text(name, parameters[name])
            except (ValueError, RecursionError):
                notes.append(
                    f"The link's {name}={parameters[name][:40]} cannot be used, so the default applies."
                )
    source = public_source(values.pop("data", "iris"))
    drawn = {name: values.pop(name) for name in _OF_A_GENERATOR if name in values}
    if isinstance(source, Generated):
        source = replace(source, **drawn)
    if parameters.keys() & _SPEAK_OF_AXES:
        values.setdefault("view", "axes")
    changes = values.pop("edits", ()) + values.pop("changes", ())
    return replace(Workspace.of(source).with_settings(**values), changes=changes), notes


def _to_text(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(repr, value))
    return str(int(value) if isinstance(value, bool) else value)


def _from_text(name: str, text: str) -> Any:
    if name == "changes":
        return changes_from_records(json.loads(text))
    if name == "edits":
        return _changes_of_keywords(json.loads(text))
    value: Any = text
    if name in RANGES:
        value = type(RANGES[name][0])(text)
    elif name in ("query", "zoom"):
        value = [float(part) for part in text.split(",")]
    elif _TYPES[name] is bool:
        value = {"0": False, "1": True}.get(text)
    return checked(name, value)


class _Keywords(msgspec.Struct, forbid_unknown_fields=True):
    target: str | msgspec.UnsetType | None = msgspec.UNSET
    task: str | None = None
    roles: dict[str, str] = {}
    kinds: dict[str, str] = {}
    missing: dict[str, list[Any]] = {}


def _changes_of_keywords(edits: Any) -> Changes:
    """A link's `edits` are keywords of `load`."""
    given = msgspec.convert(edits, _Keywords)
    records: list[dict[str, Any]] = [
        {"change": "missing", "column": name, "codes": list(map(str, codes))}
        for name, codes in given.missing.items()
    ]
    records += [{"change": "kind", "column": name, "kind": kind} for name, kind in given.kinds.items()]
    records += [{"change": "role", "column": name, "role": role} for name, role in given.roles.items()]
    if given.target is not msgspec.UNSET:
        records.append({"change": "target", "column": given.target})
    if given.task is not None:
        records.append({"change": "task", "task": given.task})
    return changes_from_records(records)


def to_file(scene: Scene) -> bytes:
    """The scene's workspace as a `.knnviz` file."""
    workspace, guesses = scene.workspace, guesses_of(scene.table, scene.all_rows)
    settings = workspace.settings.by_name()
    return write_archive(Archive(workspace.source, workspace.changes, guesses, settings, workspace.new_rows))


def from_file(file: File, cache: Cache | None = None) -> Workspace:
    """A saved workspace. Its table is read to check it, and stays in `cache`."""
    archive, cache = read_archive(file), cache or Cache()
    saved = dict(archive.settings)
    if saved.get("choose_tab") in _MOVED_TABS:
        del saved["choose_tab"]
    try:
        settings = Settings().updated(**{name: checked(name, value) for name, value in saved.items()})
        if isinstance(archive.source, Generated):
            for name in _OF_A_GENERATOR:
                checked(name, getattr(archive.source, name))
    except (ValueError, KeyError) as error:
        raise InputError(
            f"The workspace is damaged: its setting {str(error.args[0])[:40]!r} cannot be used. "
            "Save it again, or open the original table."
        ) from None
    source, changes = restore(
        archive,
        lambda source: Scene(Workspace(source), cache).table,
        lambda source, changes: Scene(Workspace(source, changes), cache).all_rows,
    )
    return Workspace(source, changes, settings, archive.new_rows)
