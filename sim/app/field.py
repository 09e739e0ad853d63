"""A line of text to type into."""

from dataclasses import dataclass

import pygame
from pygame import Rect

from sim.app.keyboard import REMOVING, Key, meaning
from sim.app.ui import Hit, Ui
from sim.render import theme

_REPEATING = Key.LEFT, Key.RIGHT, *REMOVING


@dataclass
class Field:
    """It starts with its text selected, so that typing replaces it."""

    text: str = ""
    longest: int = 200
    focused: bool = False

    def __post_init__(self) -> None:
        self._caret = len(self.text)
        self._selected = True

    def set(self, text: str) -> None:
        self.text = text
        self.__post_init__()

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.TEXTINPUT and self.focused:
            self._replace(self._caret, self._caret, event.text)
            return True
        if event.type != pygame.KEYDOWN or not self.focused:
            return False
        key = meaning(event, _REPEATING)
        caret = self._caret
        moves: dict[str, int] = {
            Key.LEFT: caret - 1,
            Key.RIGHT: caret + 1,
            Key.HOME: 0,
            Key.END: len(self.text),
        }
        if key in moves:
            self._caret = min(len(self.text), max(0, moves[key]))
            self._selected = False
        elif key == Key.BACKSPACE:
            self._replace(max(0, caret - 1), caret, "")
        elif key == Key.DELETE:
            self._replace(caret, caret + 1, "")
        elif key == Key.PASTE:
            self._replace(caret, caret, " ".join(pygame.scrap.get_text().splitlines()))
        return key not in (Key.ENTER, Key.ESCAPE, Key.TAB)

    def _replace(self, start: int, end: int, typed: str) -> None:
        if self._selected:
            start = 0
            end = len(self.text)
        self.text = (self.text[:start] + typed + self.text[end:])[: self.longest]
        self._caret = min(len(self.text), start + len(typed))
        self._selected = False

    def draw(self, ui: Ui, rect: Rect, name: str, placeholder: str = "") -> None:
        def focus() -> None:
            self.focused = True

        ui.hit(Hit(rect, name, focus))
        ui.box(rect, theme.BACKDROP, 6, theme.MUTED if self.focused else theme.RULE)
        inner = rect.inflate(-ui.px(20), -ui.px(4))
        outer = ui.surface.get_clip()
        caret = ui.width(self.text[: self._caret], 15)
        left = inner.x - max(0, caret + 2 - inner.w)
        ui.surface.set_clip(outer.clip(inner))
        if self.focused and self._selected and self.text:
            ui.box(
                Rect(left, inner.y + ui.px(4), ui.width(self.text, 15), inner.h - ui.px(8)),
                theme.HOVER,
                2,
            )
        colour = theme.TEXT if self.text else theme.FAINT
        ui.line(self.text or placeholder, Rect(left, inner.y, 10**5, inner.h), 15, colour)
        if self.focused:
            ui.box(
                Rect(left + caret, inner.y + ui.px(6), max(1, ui.px(1.5)), inner.h - ui.px(12)),
                theme.TEXT,
                0,
            )
        ui.surface.set_clip(outer)
