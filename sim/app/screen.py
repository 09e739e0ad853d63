"""What the window shows: one screen, and perhaps a dialog over it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import pygame
from pygame import Rect

from sim.app.keyboard import Key, meaning
from sim.app.preferences import Preferences
from sim.app.ui import Action, Column, Ui
from sim.render import theme

if TYPE_CHECKING:
    from sim.files.drafts import Draft


class Host(Protocol):
    """What a screen may ask of the window, which it never imports."""

    ui: Ui
    preferences: Preferences
    native: pygame.Window
    screen: "Screen"
    dialogs: "list[Dialog]"
    running: bool
    errors: int

    def show(self, screen: "Screen") -> None: ...

    def tell(self, dialog: "Dialog") -> None: ...

    def dismiss(self, dialog: "Dialog") -> None: ...

    def quit(self) -> None: ...

    # The screens that any other may lead to

    def show_menu(self) -> None: ...

    def edit(self, draft: "Draft") -> None: ...

    def open_file(self, path: Path) -> None: ...

    def paste_list(self) -> None: ...


class Screen:
    frames_a_second = 60
    returns_to: "Screen | None" = None
    """A screen that waits behind this one, as the editor does while its scenario is tried."""

    def __init__(self, window: Host) -> None:
        self.window = window

    def intercept(self, event: pygame.Event) -> bool:
        """Take an event before the window, a widget or a dialog sees it."""
        return False

    def handle(self, event: pygame.Event) -> None:
        """An event that no widget took."""

    def let_go(self) -> None:
        """End any drag and change nothing, as the button's release will go elsewhere."""

    def update(self, seconds: float) -> None:
        """Let time pass. Not called while a dialog covers the screen."""

    @property
    def resting(self) -> bool:
        """Nothing on it will change until the next event, so the window may sleep."""
        return True

    def draw(self, ui: Ui) -> None:
        """The window has cleared itself already."""

    def say(self, words: str, refused: bool = False) -> None:
        """A passing remark, such as why something was refused."""
        self.window.tell(Message(self.window, "Not allowed" if refused else "Birnam", words))

    def keep(self) -> str:
        """Before it is left: save its work, and say why if that cannot be done."""
        return ""

    def save_as(self) -> None:
        """Let the person choose a file for its work."""

    def leave(self) -> None:
        """It is about to be replaced, or the window to close."""

    def rescue(self) -> Path | None:
        """After an unexpected error: save what would be lost, and say where."""
        return None


class Dialog(Screen):
    """A box with a title, a body that scrolls, and buttons. Enter presses the last of them."""

    title = ""
    width = 560

    def body(self, column: Column) -> None:
        raise NotImplementedError

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [("Close", self.close)]

    def close(self) -> None:
        self.window.dismiss(self)

    def handle(self, event: pygame.Event) -> None:
        key = meaning(event)
        if key == Key.ESCAPE:
            self.close()
        elif key == Key.ENTER and (action := self.buttons()[-1][1]):
            action()

    def height(self, ui: Ui, width: int) -> int:
        """Of the body, in pixels."""
        measure = Column(ui, 0, 0, width, inked=False)
        self.body(measure)
        return measure.y

    def draw(self, ui: Ui) -> None:
        whole = ui.surface.get_rect()
        pad = ui.px(26)
        width = min(ui.px(self.width), whole.w - pad)
        height = min(self.height(ui, width - 2 * pad) + ui.px(146), whole.h - pad)
        rect = Rect(0, 0, width, height)
        rect.center = whole.center
        ui.box(rect, theme.PANEL, 12, theme.RULE)
        ui.line(
            self.title,
            Rect(rect.x + pad, rect.y + ui.px(18), width - 2 * pad, ui.px(36)),
            22,
            bold=True,
        )
        body = Rect(rect.x + pad, rect.y + ui.px(64), width - 2 * pad, height - ui.px(146))
        with ui.scrolling(type(self).__name__, body) as column:
            self.body(column)
        right = rect.right - pad
        for n, (label, action) in enumerate(reversed(self.buttons())):
            size = max(ui.px(110), ui.width(label, 14, True) + ui.px(36))
            button = Rect(right - size, rect.bottom - ui.px(60), size, ui.px(38))
            ui.button(button, label, action, "plain" if n or label == "Cancel" else "main", size=14)
            right = button.x - ui.px(8)


class Message(Dialog):
    def __init__(self, window: Host, title: str, *paragraphs: str) -> None:
        super().__init__(window)
        self.title = title
        self.paragraphs = paragraphs

    def body(self, column: Column) -> None:
        for paragraph in self.paragraphs:
            column.text(paragraph, 15)
            column.take(8)


class Question(Message):
    """Any answer closes it. Enter gives the last, so that one must destroy nothing."""

    def __init__(
        self, window: Host, title: str, words: str, ways: Sequence[tuple[str, Action | None]]
    ) -> None:
        super().__init__(window, title, words)
        self._ways = ways

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [(label, partial(self._answer, action)) for label, action in self._ways]

    def _answer(self, action: Action | None) -> None:
        self.close()
        if action:
            action()
