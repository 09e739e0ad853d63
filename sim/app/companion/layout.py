"""The companion's left panel: adding pieces by their sizes, and correcting them."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame

from sim.app.companion.table import Companion, Sort, size_of
from sim.app.companion.tape import read_pair
from sim.app.field import Field
from sim.app.keyboard import Key, meaning
from sim.app.ui import Action, Column, Hit
from sim.engine.parts import Terrain
from sim.engine.words import capital
from sim.render import theme


def _written(pair: tuple[float, float], between: str = " x ") -> str:
    return between.join(f"{round(side * 4) / 4:g}" for side in pair)


class LayoutPanel:
    def __init__(self, companion: Companion) -> None:
        self.companion = companion
        self.sort = companion.sorts()[0]
        self.oval = True
        self._selected = ""
        self.fields = {name: Field(longest=30) for name in ("new size", "size", "centre", "table")}
        self.fields["new size"].set("8 x 5")

    @property
    def piece(self) -> Terrain | None:
        return self.companion.battle.terrain.get(self._selected)

    def select(self, piece: Terrain | None) -> None:
        self._selected = piece.id if piece else ""
        self.unfocus()

    def unfocus(self) -> None:
        for field in self.fields.values():
            field.focused = False
        self.refresh()

    def refresh(self) -> None:
        self.fields["table"].set(_written(self.companion.battle.scenario.table))
        if piece := self.piece:
            self.fields["size"].set(_written(size_of(piece)))
            self.fields["centre"].set(_written(piece.at, ", "))

    def _focus(self, name: str) -> None:
        self.unfocus()
        self.fields[name].set(self.fields[name].text)
        self.fields[name].focused = True

    def handle(self, event: pygame.Event) -> bool:
        for name, field in self.fields.items():
            if field.focused and meaning(event) == Key.ENTER:
                self._enter(name)
                return True
            if field.focused and meaning(event) == Key.ESCAPE:
                self.unfocus()
                return True
            if field.handle(event):
                return True
        return False

    def _enter(self, name: str) -> None:
        companion = self.companion
        piece = self.piece
        field = self.fields[name]
        field.set(field.text)  # If it is refused, typing replaces it.
        pair = read_pair(field.text, {"centre": "12, 30", "table": "6ft x 4ft"}.get(name, "8 x 5½"))
        if name == "new size":
            self.select(companion.add(self.sort, pair, self.oval))
        elif name == "table":
            companion.resize_table(pair)
        elif piece and name == "size":
            companion.resize(piece, pair)
        elif piece:
            companion.put(piece.moved(pair))
        self.unfocus()

    def turn(self, degrees: float) -> None:
        if piece := self.piece:
            self.companion.put(piece.but(pose=piece.pose.turned(degrees)))

    def draw(self, column: Column) -> None:
        companion = self.companion
        piece = self.piece
        column.text("Add a piece", 16, bold=True)
        self._sorts(column, self.sort, partial(setattr, self, "sort"))
        shapes = ("Oval", True), ("Rectangle", False)
        _row(column, [(s, partial(setattr, self, "oval", v), v == self.oval) for s, v in shapes])
        self._field(column, "new size", "Length x width, in inches")
        _row(column, [("Add it", partial(self._enter, "new size"), False)])
        column.take(10)
        if piece:
            column.text(f"Correct {piece.name}", 16, bold=True)
            self._field(column, "size", "Length x width, then Enter")
            self._field(column, "centre", "Centre: from left edge, from near edge")
            turns = ("Left (Q)", -15), ("Right (E)", 15)
            buttons = [(label, partial(self.turn, by), False) for label, by in turns]
            remove = "Remove", partial(companion.remove, piece), False
            _row(column, [*buttons, remove], rapid=[label for label, _ in turns])
            self._sorts(column, (piece.kind, piece.type), partial(companion.change_sort, piece))
            return
        column.text("The table", 16, bold=True)
        self._field(column, "table", "Width x depth, then Enter")
        pieces = companion.battle.terrain.values()
        _row(
            column,
            [("Clear the table", partial(companion.remove, *pieces) if pieces else None, False)],
        )
        column.take(6)
        column.text(
            "Drag a piece to move it, or click it to correct it, at any time.", 13, theme.MUTED
        )

    def _sorts(self, column: Column, now: Sort, choose: Callable[[Sort], object]) -> None:
        column.take(4)
        buttons = [
            (
                capital(type.replace("-", " ") or ("wood" if kind == "forest" else kind)),
                partial(choose, (kind, type)),
                (kind, type) == now,
            )
            for kind, type in self.companion.sorts()
        ]
        across = 2 if any(len(label) > 9 for label, _, _ in buttons) else 3
        for first in range(0, len(buttons), across):
            _row(column, buttons[first : first + across], across)

    def _field(self, column: Column, name: str, label: str) -> None:
        column.text(label, 12, theme.MUTED)
        rect = column.take(32)
        self.fields[name].draw(column.ui, rect, name)
        column.ui.hit(Hit(rect, name, partial(self._focus, name)))
        column.take(5)


def _row(
    column: Column,
    buttons: Sequence[tuple[str, Action | None, bool]],
    across: int = 0,
    rapid: Sequence[str] = (),
) -> None:
    cells = column.cells(across or len(buttons), 27, 4)
    for cell, (label, action, on) in zip(cells, buttons, strict=False):
        column.ui.button(cell, label, action, "on" if on else "plain", rapid=label in rapid)
    column.take(4)
