"""Choosing a file to open, or a name to save under."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import pygame

from sim.app.field import Field
from sim.app.folders import (
    Entry,
    date_of,
    documents,
    drives,
    entries_in,
    is_file,
    is_folder,
    readable,
)
from sim.app.replacing import check_replaceable
from sim.app.screen import Dialog, Host, Question
from sim.app.ui import Action, Column, Ui
from sim.files.claims import unused_name
from sim.files.writing import user_folder
from sim.render import theme

MOST_LISTED = 300


class FileList(Dialog):
    """With a `name` it saves: that name's suffix is added to one typed without.

    It then replaces a file only after a question, unless that is `own`, the one that was opened.
    """

    width = 720

    def __init__(
        self,
        window: Host,
        title: str,
        then: Callable[[Path], object],
        name: str = "",
        own: Path | None = None,
    ) -> None:
        super().__init__(window)
        self.title = title
        self._then = then
        self._suffix = Path(name).suffix
        self._own = own
        self._name = Field(name, longest=1000, focused=True)
        last = own.parent if own else window.preferences.folder
        self._enter(last if last and is_folder(last) else documents())

    def _enter(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.folder = folder.absolute()
            self._list(str(self.folder), entries_in(self.folder))
        except OSError as error:
            self._list(f"This folder cannot be read: {error.strerror}.", [])

    def _list(self, heading: str, entries: list[Entry]) -> None:
        self._heading = readable(heading)
        self._entries = entries
        self.window.ui.scroll_to_top("files")

    @property
    def _path(self) -> Path:
        typed = self._name.text.strip().strip('"')
        path = self.folder / (Path.home() / typed[2:] if typed.startswith("~/") else typed)
        return path if path.suffix or is_folder(path) else Path(f"{path}{self._suffix}")

    def _accept(self) -> None:
        path = self._path
        if is_folder(path):
            self._enter(path.resolve())
            self._name.set("")
        elif self._suffix and is_file(path) and not self._is_own(path):
            check_replaceable(path, self._suffix)
            self._ask_to_replace(path)
        else:
            self._choose(path)

    def _is_own(self, path: Path) -> bool:
        with suppress(OSError):
            return bool(self._own and path.samefile(self._own))
        return False

    def _ask_to_replace(self, path: Path) -> None:
        beside = unused_name(path)
        words = f"{path} exists already. Keep both saves this one as {beside.name}."
        ways = [
            ("Cancel", None),
            ("Replace", partial(self._choose, path)),
            ("Keep both", partial(self._choose, beside)),
        ]
        self.window.tell(Question(self.window, "Replace that file?", readable(words), ways))

    def _choose(self, path: Path) -> None:
        self._then(path)
        self.window.preferences.folder = path.parent
        self.window.preferences.store()
        self.close()

    def _pick(self, entry: Entry) -> None:
        if entry.is_folder:
            self._enter(entry.path)
        elif self._suffix:
            self._name.set(entry.name)
        else:
            self._choose(entry.path)

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        named = bool(self._name.text.strip())
        verb = "Save" if self._suffix else "Open"
        return [("Cancel", self.close), (verb, self._accept if named else None)]

    def handle(self, event: pygame.Event) -> None:
        if not self._name.handle(event):
            super().handle(event)

    def height(self, ui: Ui, width: int) -> int:
        return ui.px(440)

    def body(self, column: Column) -> None:
        ui = column.ui
        places: dict[str, Action] = {
            "Up": partial(self._enter, self.folder.parent),
            "Documents": lambda: self._enter(documents()),
            "Home": partial(self._enter, Path.home()),
            "Here": partial(self._enter, Path()),
            "Saves folder": lambda: self._enter(user_folder()),
            "Drives": lambda: self._list("Drives", drives()),
        }
        cells = column.cells(len(places), 28)
        for cell, (label, action) in zip(cells, places.items(), strict=True):
            ui.button(cell, label, action, rapid=label == "Up")
        ui.line(self._heading, column.take(32), 13, theme.MUTED)
        with ui.scrolling(
            "files", column.take(326).inflate(-ui.px(10), 0).move(-ui.px(5), 0)
        ) as rows:
            self._draw_entries(rows)
        column.take(12)
        self._name.draw(ui, column.take(38), "file name", "A file's name, or a whole path")

    def _draw_entries(self, rows: Column) -> None:
        for entry in self._entries[:MOST_LISTED]:
            aside = "folder" if entry.is_folder else date_of(entry.changed)
            rows.choice(entry.name, aside, partial(self._pick, entry))
        if more := len(self._entries[MOST_LISTED:]):
            rows.text(f"And {more} more. Type the name of one of those.", 14, theme.MUTED)
        if not self._entries:
            rows.text("Nothing here. A file can also be dropped on the window.", 14, theme.MUTED)
