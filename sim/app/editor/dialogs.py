"""The editor's dialogs: a list to pick from, and the keys."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from sim.app.keyboard import Key, key_name
from sim.app.screen import Dialog, Host
from sim.app.ui import Action, Column, Ui
from sim.render import theme

KEYS = (
    ("V, S, D, B", "Select, stamp, draw and box"),
    ("Drag", "Move a piece. Its round handles turn and scale it, and its corners reshape it"),
    ("Drag an edge", "Add a corner. Backspace, with the pointer on a corner, removes that"),
    ("Shift", "Keep to whole inches and 15°. With a click, select one more"),
    ("Q, E", "Turn by 15°, or by 1° with Shift"),
    ("Arrows", 'Nudge by 0.1", or by 1" with Shift. With nothing selected, pan'),
    (f"{key_name(Key.DUPLICATE)}, Delete", "Copy, and remove"),
    (f"{key_name(Key.UNDO)}, {key_name(Key.REDO)}", "Undo and redo"),
    (
        f"{key_name(Key.SAVE)}, {key_name(Key.OPEN)}",
        f"Save and open. {key_name(Key.SAVE_AS)} saves under another name",
    ),
    (key_name(Key.PASTE), "Field an army list that you have copied"),
    ("Wheel, right-drag", "Zoom and pan. So do + and −, and F fits the table"),
    ("Tab, Enter, Esc", "In a form: the next box, keep, and cancel. An empty box is the default"),
    (key_name(Key.PLAY), "Play"),
)


class Picker(Dialog):
    def __init__(
        self,
        window: Host,
        title: str,
        labels: Mapping[Any, str],
        then: Callable[[Any], object],
        chosen: Any = ...,
        about: Mapping[Any, str] | None = None,
    ) -> None:
        super().__init__(window)
        self.title = title
        self._labels = labels
        self._then = then
        self._chosen = chosen
        self._about = about or {}
        self._across = 3 if len(labels) > 8 and not any(self._about.values()) else 1
        self.width = 680 if self._across > 1 else 560 if about else 420

    def _pick(self, key: Any) -> None:
        self.close()
        self._then(key)

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [("Cancel", self.close)]

    def height(self, ui: Ui, width: int) -> int:
        return ui.px(36) * -(-len(self._labels) // self._across)

    def body(self, column: Column) -> None:
        ui = column.ui
        items = list(self._labels.items())
        for first in range(0, len(items), self._across):
            for cell, (key, label) in zip(
                column.cells(self._across, 31), items[first:], strict=False
            ):
                if self._about:
                    cell, rest = cell.copy(), cell.move(ui.px(142), 0)
                    cell.w = ui.px(130)
                    rest.w = rest.w - ui.px(142)
                    ui.line(self._about.get(key, ""), rest, 13, theme.MUTED)
                style = "on" if key == self._chosen else "plain"
                ui.button(cell, label, partial(self._pick, key), style, size=13.5)  # type: ignore[arg-type]
            column.y += ui.px(36) - ui.px(31)


class Keys(Dialog):
    title = "The editor's keys"
    width = 720

    def body(self, column: Column) -> None:
        indent = column.ui.px(160)
        for name, does in KEYS:
            beside = Column(column.ui, column.x + indent, column.y, column.w - indent, column.inked)
            beside.text(does, 13.5, theme.MUTED)
            column.text(name, 13.5, bold=True)
            column.y = beside.y + column.ui.px(5)
