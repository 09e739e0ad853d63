"""Export: what to make, of which turns, and a bar to watch while it is drawn."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pygame import Rect

from sim.app.file_list import FileList
from sim.app.screen import Dialog, Host, Message
from sim.app.ui import Action, Column, Style
from sim.engine.battle import Battle
from sim.files.writing import Held, file_stem
from sim.render import theme
from sim.render.export import FRAMES_A_SECOND, check_export, export
from sim.render.film import Film, events_of, turn_starts

KINDS = {".png": "Picture", ".gif": "GIF", ".mp4": "MP4", ".html": "Battle report"}
SIZES = (800, 450), (1280, 720), (1920, 1080), (3840, 2160)
SPEEDS = 1.0, 2.0, 4.0
WORKING_TIME = 0.08
"""Seconds of each frame that go to the export."""


class Export(Dialog):
    title = "Export"
    width = 620

    def __init__(self, window: Host, battle: Battle, cursor: int, moment: float = 1) -> None:
        """The window shows `cursor` events, the last of them as far as `moment`."""
        super().__init__(window)
        self._battle = battle.copy()
        self._cursor = cursor
        self._moment = moment
        starts = turn_starts(battle)
        self._turns = max(starts)
        self._now = max(t for t, at in starts.items() if at < cursor)
        self.suffix = ".png"
        self.size = SIZES[1]
        self.speed = 1.0
        self.span = 0, self._turns

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [("Cancel", self.close), ("Choose a file", self._choose)]

    def _choose(self) -> None:
        stem = file_stem(self._battle.scenario.name, "battle")
        self.window.tell(FileList(self.window, "Export as", self._start, stem + self.suffix))

    def _start(self, path: Path) -> None:
        check_export(path)
        suffix = path.suffix.lower()
        events = range(self._cursor) if suffix == ".png" else events_of(self._battle, *self.span)
        film = Film(self._battle, events, self.size, FRAMES_A_SECOND.get(suffix, 1), self.speed)
        self.close()
        self.window.tell(
            Progress(self.window, film, path, self._moment if self._moment < 1 else None)
        )

    def body(self, column: Column) -> None:
        self._choices(column, "Make", "suffix", KINDS)
        self._choices(column, "Size", "size", {size: f"{size[0]}×{size[1]}" for size in SIZES})
        if self.suffix == ".png":
            column.take(12)
            column.text("The table as it is shown now. Drag the timeline for another moment.")
            return
        spans = {(self._now, self._now): "This turn", (0, self._turns): "The whole game"}
        self._choices(column, "Turns (0 is setting up)", "span", spans)
        column.take(6)
        first, last = self.span
        steps = [
            ("−", (first - 1, last)),
            (f"From {first}", None),
            ("+", (first + 1, max(last, first + 1))),
            ("− ", (min(first, last - 1), last - 1)),
            (f"To {last}", None),
            ("+ ", (first, last + 1)),
        ]
        for cell, (label, span) in zip(column.cells(6, 30), steps, strict=True):
            if column.inked and span:
                possible = span[0] >= 0 and span[1] <= self._turns
                choose = partial(setattr, self, "span", span)
                column.ui.button(cell, label, choose if possible else None, size=18, rapid=True)
            elif column.inked:
                column.ui.line(label, cell, 14, align=0.5)
        if self.suffix in FRAMES_A_SECOND:
            self._choices(column, "Speed", "speed", {speed: f"{speed:g}×" for speed in SPEEDS})

    def _choices(self, column: Column, heading: str, name: str, labels: Mapping[Any, str]) -> None:
        column.heading(heading)
        for cell, (value, label) in zip(column.cells(len(labels), 32), labels.items(), strict=True):
            if column.inked:
                style: Style = "on" if getattr(self, name) == value else "plain"
                column.ui.button(cell, label, partial(setattr, self, name, value), style)


class Progress(Dialog):
    title = "Exporting"

    def __init__(self, window: Host, film: Film, path: Path, moment: float | None) -> None:
        super().__init__(window)
        self._path = path
        self._work = export(film, path, moment)
        self._done = next(self._work)

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [("Cancel", self.close)]

    def close(self) -> None:
        self._work.close()
        super().close()

    @property
    def resting(self) -> bool:
        return False

    def update(self, seconds: float) -> None:
        deadline = time.perf_counter() + WORKING_TIME
        try:
            while time.perf_counter() < deadline:
                self._done = next(self._work)
        except StopIteration:
            self.close()
            self.window.tell(Message(self.window, "Exported", f"It is saved as {self._path}"))
        except Held as held:
            self.close()
            words = f"{self._path.name} is in use or locked, so it is saved as {held.keep()}"
            self.window.tell(Message(self.window, "Exported", words))
        except Exception:
            self.close()
            raise

    def body(self, column: Column) -> None:
        column.text(f"{self._path.name}: {self._done:.0%}", 15)
        column.take(8)
        track = column.take(10)
        if column.inked:
            column.ui.box(track, theme.RULE, 5)
            column.ui.box(Rect(track.topleft, (track.w * self._done, track.h)), theme.CHALK, 5)
