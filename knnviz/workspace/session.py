"""The workspaces that a person has open, and one window's view of them."""

import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import count
from urllib.parse import urlencode

from knnviz.analysis.validation.scores import SCORINGS
from knnviz.data.archive import is_archive
from knnviz.data.changes import ColumnChange, DropDuplicates, Exclude, Relabel
from knnviz.data.io.records import Reading
from knnviz.data.sketch import Sketch
from knnviz.data.sources import File, Generated, Source, TableFile
from knnviz.errors import InputError, ReadError
from knnviz.workspace.cache import Cache
from knnviz.workspace.record import EXAMPLES, Workspace, public_source
from knnviz.workspace.scene import Progress, Scene
from knnviz.workspace.serialization import from_file, from_link, to_link
from knnviz.workspace.settings import OPTIONS, ModelSettings
from knnviz.workspace.suiting import asks_anew, at_best_k, suited_settings

Edit = Callable[[Workspace], Workspace]

# The key in an address that names an open workspace. It is of no use to anyone but that workspace's owner.
WORK = "work"
# The key of the workspace that everyone starts with, if there is one.
START = "start"
MOST_OWN, MOST_OWN_BYTES = 50, 2**30
# Servers and proxies refuse much longer addresses.
_LONGEST_LINK = 4000


@dataclass(frozen=True)
class Refusal:
    """Why a file was not opened, and the reading options that could help. It is kept, to be tried with those."""

    source: TableFile
    message: str
    options: tuple[str, ...]

    @classmethod
    def of(cls, source: TableFile, error: InputError) -> "Refusal":
        already_set = [name for name, value in vars(source.options).items() if value is not None]
        helpful = error.options if isinstance(error, ReadError) else ()
        return cls(source, str(error), tuple(dict.fromkeys([*already_set, *helpful])))


class OpenWorkspaces:
    """Everything that one person has open, so that a look at other data loses nothing.

    A built-in set, a generator or an example has its name as its key. Files and sketches get numbers.
    """

    def __init__(self) -> None:
        self.id = secrets.token_urlsafe(6)
        self.by_key: dict[str, Workspace] = {}
        self.last_key: str | None = None
        self.refusal: Refusal | None = None
        self.applied_edits: dict[str, int] = {}  # for each map in a browser, the number of its last edit
        self.lock = threading.RLock()
        self._numbers = count(1)

    @property
    def own_keys(self) -> list[str]:
        return [key for key in list(self.by_key) if not is_named(key)]

    @property
    def nbytes(self) -> int:
        workspaces = list(self.by_key.values())
        sources = [each for workspace in workspaces for each in (workspace.source, workspace.new_rows)]
        sources.append(self.refusal.source if self.refusal else None)
        files = {source.file for source in sources if isinstance(source, TableFile)}
        return sum(len(file.content) for file in files) + 10_000 * (1 + len(workspaces))

    def add(self, workspace: Workspace) -> str:
        if len(self.own_keys) >= MOST_OWN or self.nbytes > MOST_OWN_BYTES:
            raise InputError("Too many tables are open. Close one on the Data page first.")
        key = str(next(self._numbers))
        self.by_key[key] = workspace
        return key

    def set_aside(self, displaced: Workspace, successor: Workspace) -> None:
        """Give a workspace that is being replaced an entry of its own, if it holds work that no other does."""
        others = [successor, *(self.by_key[key] for key in self.own_keys)]
        if displaced.holds_work and all(_work_in(other) != _work_in(displaced) for other in others):
            with suppress(InputError):
                self.add(displaced)

    def labels(self) -> dict[str, str]:
        """What can be switched to, by key: a person's own first, then public data, and then the examples."""
        labels: dict[str, str] = {}
        for key in self.own_keys:
            source = self.by_key[key].source
            name = source.name if isinstance(source, TableFile) else OPTIONS["data"].get(source.name)
            if isinstance(source, TableFile) and source.options.sheet:
                name = f"{name}, {source.options.sheet}"
            label = first = "Your sketch" if isinstance(source, Sketch) else f"Yours: {name}"
            for copy in count(2):
                if label not in labels.values():
                    break
                label = f"{first} ({copy})"
            labels[key] = label
        return labels | OPTIONS["data"] | {name: name for name in EXAMPLES}


def _work_in(workspace: Workspace) -> tuple[object, ...]:
    return workspace.source, workspace.changes, workspace.new_rows, workspace.settings.pages.typed_row


def is_named(key: str) -> bool:
    return key in OPTIONS["data"] or key in EXAMPLES


class Session:
    """One window on a person's workspaces. A method that raises changes no workspace.

    Two windows on one file or sketch share it, so that neither overwrites the other's work. Two on a built-in set
    or a generator stay apart, because each has the whole of its workspace in its address.
    """

    def __init__(self, workspaces: OpenWorkspaces | None = None) -> None:
        self.workspaces = workspaces or OpenWorkspaces()
        self.cache = Cache()
        self.token = secrets.token_urlsafe()
        self.key: str | None = None
        self._named: dict[str, Workspace] = {}  # as this window left them

    @property
    def is_lost(self) -> bool:
        """Whether the window was on a workspace that is no longer held."""
        return self.key not in self.workspaces.by_key

    @property
    def workspace(self) -> Workspace:
        if self.key is None or self.is_lost:
            raise InputError("Nothing is open. Choose some data first.")
        return self._held(self.key)

    def _held(self, key: str) -> Workspace:
        return self._named.get(key) or self.workspaces.by_key[key]

    @property
    def workspace_id(self) -> str:
        return f"{self.workspaces.id}.{self.key}"

    def scene(self, progress: Progress = nullcontext) -> Scene:
        return Scene(self.workspace, self.cache, progress)

    def edit(self, edit: Edit, workspace_id: str | None = None) -> None:
        """Edit the workspace in use, or else the one with this id, if it is still open."""
        with self.workspaces.lock:
            if workspace_id in (None, self.workspace_id):
                assert self.key is not None
                self._show(self.key, self._edited(self.workspace, edit))
            elif key := self._key_of(workspace_id):
                self._hold(key, self._edited(self._held(key), edit))

    def _edited(self, before: Workspace, edit: Edit) -> Workspace:
        after = edit(before)
        if (after.source, after.changes) != (before.source, before.changes):
            old = Scene(before, self.cache)
            _ = old.data  # While it is still the latest in the cache, and so costs nothing.
            self._check(after)
            if asks_anew(old, Scene(after, self.cache)):
                after = at_best_k(Scene(after, self.cache))
        zoom = after.settings.view.zoom
        if zoom is not None and zoom == before.settings.view.zoom:
            with suppress(InputError):  # Without axes there is no map, and the zoom can wait.
                if Scene(after, self.cache).frame != Scene(before, self.cache).frame:
                    return after.with_settings(zoom=None)
        return after

    def _check(self, workspace: Workspace) -> None:
        scene = Scene(workspace, self.cache)
        if isinstance(workspace.source, Sketch) and scene.changes(ColumnChange):
            raise InputError("A sketch's columns are fixed. Download its table and open that to change them.")
        _ = scene.data

    def _show(self, key: str, workspace: Workspace) -> None:
        self._hold(key, workspace)
        self.workspaces.last_key = self.key = key

    def _hold(self, key: str, workspace: Workspace) -> None:
        if is_named(key):
            displaced = self.workspaces.by_key.get(key)
            if displaced is not None and displaced is not workspace and displaced is not self._named.get(key):
                self.workspaces.set_aside(displaced, workspace)
            self._named[key] = workspace
        self.workspaces.by_key[key] = workspace

    def _key_of(self, workspace_id: str | None) -> str | None:
        owner, _, key = (workspace_id or "").partition(".")
        return key if owner == self.workspaces.id and key in self.workspaces.by_key else None

    def _new(self, source: Source) -> Workspace:
        previous = None if self.is_lost else self.workspace.settings
        if previous is not None and (
            previous.model.metric == "learned"
            or "metric" in suited_settings(Scene(self.workspace, self.cache))
        ):
            # That metric suited the last table, and the next may not even have a target.
            previous = previous.updated(metric=ModelSettings.metric)
        if previous is not None and isinstance(self.workspace.source, TableFile):
            previous = previous.updated(k=ModelSettings.k)  # That k was the best for the last table.
        scene = Scene(Workspace.of(source, previous), self.cache)
        return at_best_k(scene.with_settings(**suited_settings(scene)))

    def switch_to(self, key: str) -> None:
        """Return to a workspace as it was left, or open public data for the first time. An example starts afresh."""
        with self.workspaces.lock:
            self.workspaces.refusal = None
            if key in EXAMPLES:
                self.show_example(key)
            elif key in self.workspaces.by_key:
                self._show(key, self._held(key))
            elif key in OPTIONS["data"]:
                self._show(key, self._new(public_source(key)))

    def show_example(self, name: str) -> None:
        with self.workspaces.lock:
            self._named.pop(name, None)  # So that any work on it is set aside.
            tab = {} if self.is_lost else {"choose_tab": self.workspace.settings.pages.choose_tab}
            self._show(name, EXAMPLES[name].with_settings(**tab))

    def open(self, workspace: Workspace, key: str | None = None) -> None:
        """Open a workspace beside the others."""
        self._check(workspace)
        with self.workspaces.lock:
            self.workspaces.refusal = None
            self._show(key or self.workspaces.add(workspace), workspace)

    def open_file(self, file: File | TableFile) -> None:
        """Open a table or a saved workspace."""
        source = file if isinstance(file, TableFile) else TableFile(file)
        if not self.is_lost and self.workspace.source == source:  # The same upload, handed over twice.
            return
        try:
            self.open(from_file(source.file, self.cache) if is_archive(source.file) else self._new(source))
        except InputError as error:
            self.workspaces.refusal = Refusal.of(source, error)
            raise

    def dismiss_refusal(self) -> None:
        self.workspaces.refusal = None

    def start_sketch(self, sketch: Sketch) -> None:
        """A sketch that is traced from the points on screen keeps their scaling and k, and so their neighbours."""
        workspace = self._new(sketch)
        if len(sketch.table):
            model = self.workspace.settings.model
            workspace = workspace.with_settings(scaling=model.scaling, k=model.k)
        self.open(workspace)

    def replace_source(self, source: TableFile | Generated) -> list[str]:
        """Read the file another way, or draw other points. Returns notes on what could not come along."""
        with self.workspaces.lock:
            before = self.workspace
            after = self._with_source(before, source)
            if after.changes == before.changes:
                self.edit(lambda _: after)
                return []
            key = self.workspaces.add(before)
            self.edit(lambda _: after)
        return [
            "The rows or columns are different now, so not all of your changes apply. "
            f"The earlier table, with them, is in the Data menu as “{self.workspaces.labels()[key]}”."
        ]

    def _with_source(self, before: Workspace, source: TableFile | Generated) -> Workspace:
        old, new = (Scene(Workspace(each), self.cache).table for each in (before.source, source))
        same_rows = isinstance(old, Reading) and isinstance(new, Reading) and old.has_rows_of(new)
        after = replace(before, source=source)
        if not same_rows:
            numbered = DropDuplicates | Exclude | Relabel
            changes = tuple(change for change in before.changes if not isinstance(change, numbered))
            after = replace(after, changes=changes).with_settings(row=None, in_fold=None, copied_row=None)
        try:
            self._check(after)
        except InputError:
            return replace(after, changes=())
        return after

    def close(self) -> None:
        """Forget the workspace in use, and show the one opened before it."""
        with self.workspaces.lock:
            self.workspaces.by_key.pop(self.key or "", None)
            self.cache.latest.clear()
            self.switch_to(next(reversed(self.workspaces.own_keys), "iris"))

    def address(self) -> dict[str, str]:
        """The keys that bring this window back: a link where one can hold the workspace, and else its id."""
        link = {} if self.is_lost else to_link(self.workspace)
        return link if link and len(urlencode(link)) <= _LONGEST_LINK else {WORK: self.workspace_id}

    def arrive(self, address: Mapping[str, str]) -> list[str]:
        """Start from an address. Returns a note for each part of a link that could not be used."""
        held = self.workspaces.by_key
        if WORK in address:
            if key := self._key_of(address[WORK]):
                self._show(key, held[key])
            return []
        if START in held and "data" not in address:
            self._show(START, held[START])
            return []
        workspace, notes = from_link(address)
        workspace = self._fitted(workspace, notes)
        link = to_link(workspace)
        # After a reload, the workspace that wrote the link also has what no link holds, such as the open tab.
        keys = [
            key for key in (self.workspaces.last_key, *held) if key in held and to_link(held[key]) == link
        ]
        with self.workspaces.lock:
            key = keys[0] if keys else workspace.source.name
            self._show(key, held[key] if keys else workspace)
        return notes

    def _fitted(self, workspace: Workspace, notes: list[str]) -> Workspace:
        """A link's workspace, less what its data cannot meet."""
        try:
            self._check(replace(workspace, changes=()))
        except InputError as error:
            assert isinstance(workspace.source, Generated)
            smaller = replace(workspace.source, n=Generated.n, dimensions=Generated.dimensions)
            workspace = replace(workspace, source=smaller)
            notes.append(f"The link's data cannot be drawn, so the default size applies. {error}")
        try:
            self._check(workspace)
        except InputError as error:
            workspace = replace(workspace, changes=())
            notes.append(f"The link's changes were not made. {error}")
        scene = Scene(workspace, self.cache)
        data, settings = scene.all_rows, workspace.settings.by_name()
        allowed = {
            **dict.fromkeys(("x", "y", "colour", "same"), data.table.columns),
            **dict.fromkeys(("row", "in_fold"), data.table.index),
            "by": [name for name in data.table if name != data.target],
            "scoring": (*SCORINGS.get(data.task, ()), "auto"),
        }
        for name, values in allowed.items():
            if settings[name] is not None and settings[name] not in values:
                value = str(settings[name])[:40]
                notes.append(f"The link's {name}={value} does not suit this data, so the default applies.")
                workspace = workspace.with_settings(**{name: None})
        return workspace
