"""The one box that is being typed into. Leaving it, by any way but Esc, keeps what was typed."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from sim.app.field import Field
from sim.app.keyboard import Key, is_shifted, meaning
from sim.app.ui import Hit, Ui
from sim.render import theme

Keep = Callable[[str], object]


class Typist:
    def __init__(self) -> None:
        self.name = ""
        self._field = Field()
        self._was = ""
        self._keep: Keep = print
        self.boxes: dict[str, tuple[str, Keep]] = {}
        """Those drawn this frame, in the order that Tab visits them."""

    def start(self, name: str, text: str, keep: Keep) -> None:
        self.name = name
        self._keep = keep
        self._was = " ".join(text.splitlines())
        self._field = Field(self._was, 4000, focused=True)

    def finish(self) -> None:
        typing = self.name
        self.name = ""
        if typing and self._field.text != self._was:
            self._keep(self._field.text)

    def handle(self, event: pygame.Event) -> bool:
        if not self.name:
            return False
        key = meaning(event)
        if key == Key.ESCAPE:
            self.name = ""
        elif key in (Key.ENTER, Key.TAB):
            names = list(self.boxes)
            name = self.name
            self.finish()
            if key == Key.TAB and name in names:
                step = -1 if is_shifted(event) else 1
                name = names[(names.index(name) + step) % len(names)]
                self.start(name, *self.boxes[name])
        else:
            return self._field.handle(event)
        return True

    def box(
        self,
        ui: Ui,
        rect: Rect,
        name: str,
        text: str,
        keep: Keep,
        *,
        given: bool = True,
        align: float = 0,
        tip: str = "",
        lines: bool = False,
    ) -> None:
        """Text that is not `given` is a default, and dim. With `lines`, the caller draws it."""
        self.boxes[name] = text, keep
        if name == self.name:
            return self._field.draw(ui, rect, name)
        over = ui.hit(Hit(rect, name, partial(self.start, name, text, keep), tip))
        ui.box(rect, theme.BACKDROP, 6, theme.FAINT if over else theme.RULE)
        if not lines:
            inner = rect.inflate(-ui.px(6 if align else 20), 0)
            ui.line(
                text or "–", inner, 14, theme.TEXT if given and text else theme.MUTED, align=align
            )
        return None
