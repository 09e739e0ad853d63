"""Drives the whole window with real pygame events, and no screen."""

import time

import pygame

from sim.app.table.screen import TableScreen
from sim.app.window import Window
from sim.files.opening import open_game
from sim.files.writing import user_folder


class Driver:
    def __init__(self, size=(1280, 720), menu=True):
        self.window = Window(size)
        self.window.preferences.speed = 100
        self.window.preferences.folder = user_folder()  # And not the real Documents.
        if menu:
            self.window.show_menu()
        self.frame()

    @classmethod
    def playing(cls, game, players=("human", "quick"), seed=1, size=(1280, 720)):
        """`game` is a Game, or a scenario's name."""
        driver = cls(size, menu=False)
        game = open_game(game, seed).game if isinstance(game, str) else game
        driver.window.show(TableScreen(driver.window, game, players))
        driver.frame()
        return driver

    @property
    def screen(self):
        return self.window.screen

    @property
    def session(self):
        return self.screen.session

    @property
    def battle(self):
        return self.session.game.battle

    def frame(self, *given, events=(), seconds=0.05):
        """The window survives anything, so a test has to ask whether it had to."""
        self.window.frame(given or events, seconds)
        assert not self.window.errors, self.window.dialogs[-1].paragraphs

    def settle(self):
        """Until a person has a decision, the show waits for a key, or the game is over."""
        for _ in range(20_000):
            self.frame()
            if self.session.thinker.busy:  # The real window rests too. Else its threads may starve.
                time.sleep(0.001)
            if self.session.decision:
                self.frame(seconds=1)  # Space passes no question that has only just appeared.
            if self.session.decision or self.session.finished or self.session.waiting:
                return
        raise AssertionError("the window has stalled")

    def key(self, key, mod=0, text=""):
        self.frame(pygame.Event(pygame.KEYDOWN, key=key, mod=mod, unicode=text))

    def type(self, text):
        for letter in text:
            self.key(ord(letter), text=letter)
            self.frame(pygame.Event(pygame.TEXTINPUT, text=letter))

    def mouse(self, kind, pixel, button=1):
        self.frame(pygame.Event(kind, pos=tuple(pixel), button=button, rel=(0, 0)))

    def click_pixel(self, pixel, button=1):
        self.mouse(pygame.MOUSEMOTION, pixel)
        self.mouse(pygame.MOUSEBUTTONDOWN, pixel, button)
        self.mouse(pygame.MOUSEBUTTONUP, pixel, button)

    def buttons(self):
        return {hit.name: hit for hit in self.window.ui.hits if hit.rect.w and hit.rect.h}

    def press(self, label):
        """Click the button whose label starts with this."""
        hit = next((h for name, h in self.buttons().items() if name.startswith(label)), None)
        assert hit and hit.click, f"{label!r} cannot be pressed among {list(self.buttons())}"
        self.click_pixel(hit.rect.center)

    # These take points on the table, in inches.

    def point_at(self, point):
        self.mouse(pygame.MOUSEMOTION, self.screen.camera.pixel(point))

    def click(self, point):
        self.click_pixel(self.screen.camera.pixel(point))

    def hold(self, start, end):
        self.point_at(start)
        self.mouse(pygame.MOUSEBUTTONDOWN, self.screen.camera.pixel(start))
        self.point_at(end)

    def let_go(self):
        self.mouse(pygame.MOUSEBUTTONUP, self.window.ui.pointer)

    def drag(self, start, end):
        self.hold(start, end)
        self.let_go()

    def painted(self):
        """What the window shows once the table's art is finished, which takes some frames."""
        while isinstance(self.screen, TableScreen) and self.screen._view.unfinished:
            assert not self.window.dialogs, "the table is not painted behind a dialog"
            self.frame(seconds=0)
        return self.window.native.get_surface()

    def screenshot(self, path):
        pygame.image.save(self.painted(), path)
