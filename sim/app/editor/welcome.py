"""Where editing begins: work left unsaved, a bare table, a copy, or a file."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from pygame import Rect

from sim.app.editor.pages import games
from sim.app.file_list import FileList
from sim.app.folders import date_of
from sim.app.screen import Dialog, Host
from sim.app.ui import Action, Column
from sim.files import catalogue
from sim.files.disk import read_toml
from sim.files.drafts import Draft
from sim.files.templates import blank, draft_of
from sim.home import MISSIONS, SCENARIOS


@cache
def _bundled(folder: Path) -> dict[str, str]:
    return {str(path): read_toml(path)["name"] for path in catalogue.bundled(folder).values()}


class Welcome(Dialog):
    title = "Make a scenario"
    width = 720

    def __init__(self, window: Host, then: Callable[[Draft], object]) -> None:
        super().__init__(window)
        self._then = then
        self._left = list(Draft.recoverable())
        self._doomed: Draft | None = None

    def _start(self, make: Callable[[str], Draft], name: str | Path) -> None:
        self._then(make(str(name)))

    def _discard(self, draft: Draft) -> None:
        if self._doomed is draft:
            draft.discard()
            self._left = list(Draft.recoverable())
        self._doomed = draft

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        def browse() -> None:
            self.window.tell(
                FileList(self.window, "Open a scenario or a save", partial(self._start, draft_of))
            )

        return [("Cancel", self.close), ("Open a file", browse)]

    def body(self, column: Column) -> None:
        ui = column.ui
        if self._left:
            column.heading("Go on with unsaved work")
        for draft, when in self._left:
            row = column.take(34)
            column.take(5)
            if column.inked:
                words = f"{draft.name} · {date_of(when)}"
                ui.button(
                    Rect(row.x, row.y, row.w - ui.px(135), row.h),
                    words,
                    partial(self._then, draft),
                    "on",
                    size=14,
                )
                label = "Yes, discard it" if self._doomed is draft else "Discard"
                ui.button(
                    Rect(row.right - ui.px(130), row.y, ui.px(130), row.h),
                    label,
                    partial(self._discard, draft),
                )
        for heading, labels, make in (
            ("Start with a bare table", games(), blank),
            ("Change a copy of", _bundled(SCENARIOS), draft_of),
            ("Start from a mission", _bundled(MISSIONS), draft_of),
        ):
            column.heading(heading)
            items = list(labels.items())
            for first in range(0, len(items), 3):
                for cell, (name, label) in zip(column.cells(3, 36), items[first:], strict=False):
                    if column.inked:
                        ui.button(cell, label, partial(self._start, make, name), size=14)
                column.take(5)
