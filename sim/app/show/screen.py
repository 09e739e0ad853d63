"""The show's screen: chapters one after another, a gliding camera, and the presenter's keys."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pygame
from pygame import Rect

from sim.app.keyboard import Key, meaning
from sim.app.pointing import Pointing
from sim.app.screen import Host, Screen
from sim.app.show.casting import GAMES, Auditions, Casting
from sim.app.show.chapter import Chapter
from sim.app.table.screen import TableScreen
from sim.app.ui import Action, Hit, Ui
from sim.engine.rule import Scenario
from sim.files import catalogue
from sim.files.opening import new_seed
from sim.files.scenarios import load_scenario
from sim.geometry.plane import between
from sim.home import SCENARIOS
from sim.players.computer import HUMAN
from sim.render import paint, theme
from sim.render.camera import Camera
from sim.render.captions import type_size
from sim.render.sprites import forget_sprites
from sim.render.stage import Stage, divide

MOVING_SHARE = 1.5
"""How much longer a chapter is if its ground moves."""
AHEAD = 2
"""How many chapters ahead games are played."""
SETTLING = 0.16
"""Seconds in which the camera covers two thirds of what is left of its way."""


def _moves(scenario: Scenario) -> bool:
    return any(rule.moves_terrain for rule in scenario.rules)


def programme(settings: Sequence[str] = ()) -> list[Scenario]:
    """The bundled games that are named after a rule of their own, so no variants or examples.

    Moving terrain comes first, and then the smaller table.
    """
    bundled = {name: load_scenario(name, settings) for name in catalogue.bundled(SCENARIOS)}
    games = [s for name, s in bundled.items() if s.forces and name in (r.id for r in s.rules)]
    return sorted(games, key=lambda scenario: (not _moves(scenario), scenario.table))


class Show(Screen):
    """Without `loop`, it closes the window when it ends."""

    def __init__(
        self,
        window: Host,
        scenarios: Sequence[Scenario] = (),
        minutes: float = 10,
        loop: bool = True,
        projector: bool = False,
        seed: int | None = None,
        games: int = GAMES,
    ) -> None:
        super().__init__(window)
        self.scenarios = list(scenarios or programme())
        shares = [MOVING_SHARE if _moves(scenario) else 1 for scenario in self.scenarios]
        self.lengths = [minutes * 60 * share / sum(shares) for share in shares]
        self.loop = loop
        self.paused = False
        self.laps = 0
        self.stage = Stage(projector, gradual=True)
        self.pointing = Pointing()
        self._seed = new_seed() if seed is None else seed
        self._games = games
        self.auditions = Auditions()
        self._castings: dict[tuple[int, int], Casting] = {}
        """By lap and chapter."""
        self.turn_to(0)

    def casting(self, number: int) -> Casting:
        """One past the last chapter is the first of the next lap."""
        more_laps, number = divmod(number, len(self.scenarios))
        lap = self.laps + more_laps
        if (lap, number) not in self._castings:
            first = self._seed + lap * self._games
            seeds = range(first, first + self._games)
            casting = Casting(self.scenarios[number], seeds, self.lengths[number])
            self._castings[lap, number] = casting
        return self._castings[lap, number]

    def _to_cast(self) -> list[Casting]:
        """This chapter while its title is up, and then those that follow it."""
        first = self.number + self.chapter.is_cast
        last = self.number + AHEAD
        if not self.loop:
            last = min(last, len(self.scenarios) - 1)
        return [self.casting(number) for number in range(first, last + 1)]

    def leave(self) -> None:
        self.auditions.stop()

    def turn_to(self, number: int) -> None:
        self.number = number % len(self.scenarios)
        scenario = self.scenarios[self.number]
        heading = f"{self.number + 1} of {len(self.scenarios)}"
        self.chapter = Chapter(self.casting(self.number), heading)
        self.camera = Camera.fitting(scenario.table, Rect(0, 0, 100, 100))
        self.stage = Stage(self.stage.projector, gradual=True)
        self.paused = False
        forget_sprites()

    def hand_over(self) -> None:
        """Whoever holds the mouse takes the side whose turn it is."""
        side = self.chapter.shown.clock.side or 0
        players = ("quick", HUMAN) if side else (HUMAN, "quick")
        self.window.show(table := TableScreen(self.window, self.chapter.handed_over(), players))
        if forces := self.chapter.shown.scenario.forces:
            table.say(f"The game is yours: you command {forces[side].name}.")

    def _controls(self) -> list[tuple[str, str, Action]]:
        stage = self.stage
        return [
            (
                Key.SPACE,
                "Space: play" if self.paused else "Space: pause",
                partial(setattr, self, "paused", not self.paused),
            ),
            (Key.ENTER, "Enter: take over", self.hand_over),
            (
                "V",
                "V: projector",
                partial(setattr, stage, "projector", not stage.projector),
            ),
            (
                "L",
                f"L: loop is {'on' if self.loop else 'off'}",
                partial(setattr, self, "loop", not self.loop),
            ),
            (Key.ESCAPE, "Esc: menu", self.window.show_menu),
        ]

    def handle(self, event: pygame.Event) -> None:
        self.pointing.handle(event, self.camera.point(self.window.ui.pointer))
        key = meaning(event, repeating=())
        if key in (Key.RIGHT, Key.DOWN, Key.PAGE_DOWN):
            self.turn_to(self.number + 1)
        elif key in (Key.LEFT, Key.UP, Key.PAGE_UP):
            self.turn_to(self.number - 1)
        for its_key, _, action in self._controls():
            if key == its_key:
                action()

    def let_go(self) -> None:
        self.pointing.release()

    def update(self, seconds: float) -> None:
        self.pointing.update(seconds)
        self.auditions.update(self._to_cast())
        if not self.paused:
            self.chapter.update(seconds)
        if self.chapter.over:
            self.window.errors += self.chapter.failed
            if self.number + 1 == len(self.scenarios):
                self.laps += 1
                self._castings = {k: c for k, c in self._castings.items() if k[0] >= self.laps}
                self.window.running &= self.loop
            self.turn_to(self.number + 1)
        now = self.camera
        goal = self.chapter.camera(Camera.fitting(now.table, now.view))
        share = 1 - math.exp(-seconds / SETTLING)
        centre = between(now.centre, goal.centre, share)
        zoom = now.zoom * (goal.zoom / now.zoom) ** share
        there = math.dist(centre, goal.centre) < 0.03 and abs(zoom - goal.zoom) < 0.004
        self.camera = goal if there else replace(now, centre=centre, zoom=zoom)

    @property
    def resting(self) -> bool:
        return False

    def draw(self, ui: Ui) -> None:
        whole = ui.surface.get_rect()
        chapter = self.chapter
        bar = Rect(0, whole.h - ui.px(40), whole.w, ui.px(40))
        view, words = divide(Rect(0, 0, whole.w, bar.y), self.camera.table)
        self.camera = self.camera.within(view)
        scene, under, over = chapter.frame()
        self.stage.draw_table(ui.surface, self.camera, scene, under, [*over, self.pointing.draw])
        self.stage.draw_words(ui.surface, words, chapter.shown, chapter.caption)
        if self.paused:
            at = view.centerx, view.y + ui.px(12)
            paint.label(ui.surface, "Paused", at, type_size(whole.h), below=True)
        self._draw_bar(ui, bar)

    def _draw_bar(self, ui: Ui, bar: Rect) -> None:
        ui.surface.fill(theme.PANEL, bar)
        right = bar.right - ui.px(8)
        for _, label, action in reversed(self._controls()):
            width = ui.width(label, 13) + ui.px(18)
            ui.button(Rect(right - width, bar.y + ui.px(7), width, ui.px(26)), label, action)
            right -= width + ui.px(5)
        step = min(ui.px(260), (right - ui.px(16)) // len(self.scenarios))
        for n, scenario in enumerate(self.scenarios):
            cell = Rect(ui.px(12) + n * step, bar.y + ui.px(3), step - ui.px(8), ui.px(24))
            tip = "The arrow keys change chapter. Drag on the table to draw an arrow"
            now = n == self.number
            if now and self.chapter.is_cast:
                tip = f"{self.chapter.credit}. {tip}"
            ui.hit(Hit(cell.inflate(0, ui.px(10)), scenario.name, partial(self.turn_to, n), tip))
            ui.line(scenario.name, cell, 14, theme.TEXT if now else theme.MUTED, now)
            track = Rect(cell.x, cell.bottom + ui.px(2), cell.w, max(2, ui.px(4)))
            done = min(1, self.chapter.elapsed / self.lengths[n]) if now else n < self.number
            ui.box(track, theme.RULE, 2)
            ui.box(Rect(track.topleft, (round(track.w * done), track.h)), theme.MUTED, 2)
