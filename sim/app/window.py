"""The window and its loop. Whatever goes wrong inside a frame, it keeps running.

Each screen is imported when it is first shown, so that the first of them comes up quickly.
"""

import gc
import os
import sys
import traceback
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from sim import shell
from sim.app.displays import window_filling
from sim.app.keyboard import Key, Keyboard, meaning
from sim.app.preferences import Preferences
from sim.app.screen import Dialog, Message, Question, Screen
from sim.app.ui import Action, Ui
from sim.engine.errors import BadInput, Refused
from sim.home import ASSETS
from sim.render import theme
from sim.render.fonts import unpack_fonts

if TYPE_CHECKING:
    from sim.files.drafts import Draft

DROWSY = 15
"""Frames at rest after which the window draws nothing until the next event."""
SMALLEST = 800, 450
_ACTS = pygame.KEYDOWN, pygame.MOUSEBUTTONUP, pygame.DROPFILE
_MAGNIFY: dict[str, float] = {Key.LARGER: 1.1, Key.SMALLER: 1 / 1.1}


class Window:
    def __init__(self, size: tuple[int, int] | None = None, display: int | None = None) -> None:
        os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
        try:
            pygame.display.init()  # Not pygame.init(), which complains where there is no sound.
        except pygame.error as error:
            raise BadInput(f"the window cannot open: {error}.") from None
        if pygame.display.get_driver() == "offscreen" and not os.environ.get("SDL_VIDEODRIVER"):
            raise BadInput(
                "there is no screen for the window. `birnam run` and `render` need none."
            )
        if pygame.display.get_driver() == "x11":
            # X11 shows a plain surface at once; SDL would remake the window to go through OpenGL.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        unpack_fonts()
        self.native = (
            pygame.Window("Birnam", size or _first_size(), resizable=True, allow_high_dpi=True)
            if display is None
            else window_filling(display, "Birnam")
        )
        self.native.minimum_size = SMALLEST
        self.native.set_icon(pygame.image.load(ASSETS / "icon.png"))
        self.ui = Ui()
        self.preferences = Preferences.load()
        self.screen = Screen(self)
        self.dialogs: list[Dialog] = []
        self.running = True
        self.errors = 0
        """How many unexpected ones there have been."""
        self._asked_about_surplus = False
        self._leaving: Question | None = None
        self._full_screen = display is not None
        self._behind: pygame.Surface | None = None

    def run(self, screen: Screen | None = None) -> None:
        """From this screen, or the one that is showing, or else the menu."""
        if screen:
            self.show(screen)
        elif type(self.screen) is Screen:
            dialogs = self.dialogs
            self.show_menu()
            self.dialogs = dialogs or self.dialogs
        gc.freeze()  # Sweeping all that has been imported would cost three frames each time.
        clock = pygame.time.Clock()
        rested = 0
        keyboard = Keyboard()
        try:
            while self.running:
                seconds = min(0.1, clock.tick(self._uppermost.frames_a_second) / 1000)
                if (events := keyboard.read(pygame.event.get(), seconds)) or rested < DROWSY:
                    self.frame(events, seconds)
                rested = 0 if events or not self._uppermost.resting else rested + 1
        finally:
            self.close()

    @property
    def _uppermost(self) -> Screen:
        return self.dialogs[-1] if self.dialogs else self.screen

    def close(self) -> None:
        self.native.hide()
        self.screen.leave()
        self.preferences.store()
        self.native.destroy()

    def frame(self, events: Iterable[pygame.Event], seconds: float) -> None:
        try:
            acted = False
            for event in events:
                # Several may arrive at once. None may meet a button or a drag that is out of date.
                if acted and event.type in (*_ACTS, pygame.MOUSEBUTTONDOWN):
                    self._uppermost.update(0)
                    if event.type != pygame.KEYDOWN:
                        self._draw()
                        acted = False
                acted |= event.type in _ACTS
                try:
                    self._handle(event)
                except Refused as refusal:
                    self.screen.say(str(refusal), refused=True)
                except BadInput as error:
                    self._complain(error)
            self._uppermost.update(seconds)
            self._draw()
        except BadInput as error:
            self._complain(error)
        except Exception as error:
            self._recover(error)

    def show(self, screen: Screen) -> None:
        left = [other for other in _with_waiting(self.screen) if other not in _with_waiting(screen)]
        self._once_kept(left, partial(self._put_up, screen))

    def show_menu(self) -> None:
        self._once_kept(_with_waiting(self.screen), self._put_up_menu)

    def quit(self) -> None:
        if not self.running or self._leaving in self.dialogs:  # Closing it sends two events.
            return
        self.native.hide()  # At once, though the last autosave may take a moment.
        try:
            self._once_kept(_with_waiting(self.screen), partial(setattr, self, "running", False))
        finally:
            if self.running:
                self.native.show()

    def _once_kept(self, screens: Sequence[Screen], leave: Action) -> None:
        """Leave these screens, but ask first about each whose work cannot be saved."""
        for n, screen in enumerate(screens, 1):
            if problem := screen.keep():
                ways = [
                    ("Cancel", None),
                    ("Leave and lose it", partial(self._once_kept, screens[n:], leave)),
                    ("Save it elsewhere", screen.save_as),
                ]
                self._leaving = Question(self, "This is not saved", problem, ways)
                self.tell(self._leaving)
                return
        leave()

    def _put_up(self, screen: Screen) -> None:
        self._let_go()
        self.screen.leave()
        self.screen = screen
        self.dialogs = []
        self.ui.cover()

    def _put_up_menu(self) -> None:
        from sim.app.menu import Menu

        self._put_up(menu := Menu(self))
        if not self._asked_about_surplus:
            self._asked_about_surplus = menu.ask_about_surplus()

    def edit(self, draft: "Draft") -> None:
        from sim.app.editor.screen import open_editor

        open_editor(self, draft)

    def tell(self, dialog: Dialog) -> None:
        self._let_go()
        self.dialogs.append(dialog)
        self.ui.cover()
        self.ui.scroll_to_top(type(dialog).__name__)

    def _let_go(self) -> None:
        self.ui.held = None
        self.screen.let_go()

    def dismiss(self, dialog: Dialog) -> None:
        self.dialogs = [other for other in self.dialogs if other is not dialog]
        self.ui.cover()

    def open_file(self, path: Path) -> None:
        """A save opens its table, and a scenario its set-up screen. A list is imported."""
        from sim.app.companion.screen import CompanionScreen
        from sim.app.companion.table import PLAYERS, Companion
        from sim.app.imported import ImportedList, kept_table
        from sim.app.set_up import SetUp
        from sim.app.table.screen import TableScreen
        from sim.files.importing.importer import import_list, is_army_list
        from sim.files.importing.supplied import is_stat_table
        from sim.files.saves import is_save, open_save

        if is_stat_table(path):
            self.tell(kept_table(self, path))
        elif is_army_list(path):
            self.tell(ImportedList(self, import_list(path)))
        elif is_save(path):
            saved = open_save(path)
            if saved.players == PLAYERS:
                self.show(CompanionScreen(self, Companion(saved.game, path)))
            else:
                self.show(TableScreen(self, saved.game, saved.players, path))
        else:
            self.show(SetUp(self, str(path)))

    def paste_list(self) -> None:
        from sim.app.imported import ImportedList, from_clipboard

        self.tell(ImportedList(self, from_clipboard()))

    def _handle(self, event: pygame.Event) -> None:
        ours = getattr(event, "window", None) in (None, self.native)
        if ours and hasattr(event, "pos"):
            # On a scaled display the surface has more pixels than the window.
            factor = self.native.get_surface().width / self.native.size[0]
            self.ui.pointer = event.pos[0] * factor, event.pos[1] * factor
        key = meaning(event)
        if self.screen.intercept(event):
            return
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.DROPFILE:
            self.open_file(Path(event.file))
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._let_go()
        elif key == Key.FULL_SCREEN:
            self._full_screen = not self._full_screen
            self.native.set_fullscreen(True) if self._full_screen else self.native.set_windowed()
        elif key in _MAGNIFY:
            self.preferences.magnify = min(1.25, max(0.7, self.preferences.magnify * _MAGNIFY[key]))
        elif not self.ui.handle(event):
            self._uppermost.handle(event)

    def _draw(self) -> None:
        surface = self.native.get_surface()
        ui = self.ui
        surface.set_clip(None)
        ui.begin(surface, self.preferences.magnify)
        if not self.dialogs:
            self._behind = None
            surface.fill(theme.BACKDROP)
            self.screen.draw(ui)
        else:
            if self._behind is None or self._behind.size != surface.size:
                surface.fill(theme.BACKDROP)
                self.screen.draw(ui)
                surface.fill((110, 110, 110), None, pygame.BLEND_RGB_MULT)
                self._behind = surface.copy()
            surface.blit(self._behind, (0, 0))
            ui.cover()
            self.dialogs[-1].draw(ui)
        ui.draw_tip()
        self.native.flip()

    def _complain(self, error: BadInput) -> None:
        self.tell(Message(self, "That did not work", shell.explained(str(error))))

    def _recover(self, error: Exception) -> None:
        from sim.app.menu import Menu

        self.errors += 1
        traceback.print_exception(error)
        said = [f"{type(error).__name__}: {error}"]
        try:
            if path := self.screen.rescue():
                where = "Open in the menu finds it, under Saves folder."
                said.insert(0, f"Your game is safe. It was saved as {path}. {where}")
        except Exception as second:
            said.append(f"Saving the game failed too: {second}")
        print(*said, sep="\n", file=sys.stderr)
        if isinstance(self.screen, Menu) and self.errors > 20:
            self.running = False  # The menu itself is broken, so there is nowhere to fall back to.
        self.screen = Menu(self)
        self.dialogs = []
        self._behind = None
        self.tell(Message(self, "Something went wrong", *said))


def _with_waiting(screen: Screen) -> list[Screen]:
    return [screen, screen.returns_to] if screen.returns_to else [screen]


def _first_size() -> tuple[int, int]:
    """As large as fits. `BIRNAM_WINDOW=1280x720` asks for a size."""
    asked = os.environ.get("BIRNAM_WINDOW", "").lower().split("x")
    if len(asked) == 2 and all(side.isdecimal() for side in asked):
        return int(asked[0]), int(asked[1])
    width, height = pygame.display.get_desktop_sizes()[0]
    share = min(0.92 * width / 16, 0.86 * height / 9)
    return max(SMALLEST[0], round(16 * share)), max(SMALLEST[1], round(9 * share))
