"""The companion's screen: the layout on the left, the table, and what to do on the right."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from sim.app.companion.asking import TapeQuestioner
from sim.app.companion.layout import LayoutPanel
from sim.app.companion.table import Companion, is_move, number_of
from sim.app.companion.tape import oclock, whereabouts
from sim.app.dice_pad import DicePad
from sim.app.file_list import FileList
from sim.app.keyboard import ARROWS, REMOVING, TURNS, Key, is_shifted, meaning
from sim.app.screen import Dialog, Host, Screen
from sim.app.ui import Action, Column, Ui
from sim.engine.events import Drift, Event, Swing
from sim.engine.parts import Terrain
from sim.engine.rule import Scenario
from sim.engine.table.legality import objection
from sim.files.saves import SUFFIX
from sim.files.writing import file_stem
from sim.geometry.plane import Point, bearing_to
from sim.render import paint, theme
from sim.render.animation import Animation
from sim.render.art.dice import die
from sim.render.camera import Camera
from sim.render.pen import Pen
from sim.render.scene import Scene
from sim.render.table import TableView

STILL = 0.4
"""Inches that the mouse may slip in a click."""
NUDGE = 0.25


class CompanionScreen(Screen):
    def __init__(self, window: Host, companion: Companion) -> None:
        super().__init__(window)
        self.companion = companion
        self.panel = LayoutPanel(companion)
        self.pad = DicePad(lambda: companion.game.pending, companion.answer)
        self.camera = Camera.fitting(companion.battle.scenario.table, Rect(0, 0, 100, 100))
        self.questioner = TapeQuestioner(lambda: companion.battle)
        self.toast = "", 0.0
        self.moves: list[tuple[Event, str, str]] = []
        self._view = TableView(gradual=True)
        self._time = 1.0
        self._last: Event | None = None
        self._pressed: tuple[Point, Terrain | None] | None = None
        self.update(0)

    def say(self, words: str, refused: bool = False) -> None:
        self.toast = words, 3 + len(words) / 20

    def keep(self) -> str:
        self.companion.check_save()
        if problem := self.companion.problem:
            return f"The table will be lost if you leave it. {problem}"
        return ""

    def save_as(self) -> None:
        companion = self.companion
        name = f"{file_stem(companion.battle.scenario.name, 'table')}-table{SUFFIX}"
        self.window.tell(FileList(self.window, "Save the table", companion.save_as, name))

    def rescue(self) -> Path:
        return self.companion.path

    @property
    def _pointer(self) -> Point:
        return self.camera.point(self.window.ui.pointer)

    @property
    def _aiming(self) -> bool:
        return bool(self.pad.die and self.pad.die.face == "scatter")

    @property
    def _questioning(self) -> bool:
        """While a die is asked for, an arrow on the table is that die's."""
        return not self.pad.die and not self._dragged()

    def _dragged(self) -> Terrain | None:
        if not self._pressed or not (piece := self._pressed[1]):
            return None
        x, y = self._pressed[0]
        u, v = self._pointer
        moved = piece.moved((piece.at[0] + u - x, piece.at[1] + v - y))
        return moved if math.dist(moved.at, piece.at) > STILL else None

    def _arrow(self) -> float | None:
        if self._aiming and self._pressed and not self._pressed[1]:
            start = self._pressed[0]
            end = self._pointer
            return round(bearing_to(start, end), 1) if math.dist(start, end) > 1 else None
        return None

    def handle(self, event: pygame.Event) -> None:
        if self.panel.handle(event) or self.pad.handle(event):
            return
        if event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.MOUSEMOTION:
            self.questioner.point(self._pointer)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
            self.panel.unfocus()
            if self._questioning and self.questioner.press(self._pointer):
                return
            if self.camera.view.collidepoint(self.window.ui.pointer):
                at = self._pointer
                pieces = self.companion.battle.terrain.values()
                piece = next((piece for piece in pieces if piece.shape.holds(at)), None)
                # While a direction is asked for, a drag is the arrow, unless its piece is selected.
                held = None if self._aiming and piece != self.panel.piece else piece
                self._pressed = at, held
        elif event.type == pygame.MOUSEBUTTONUP and self.questioner.dragging:
            self.questioner.release()
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1 and self._pressed:
            dragged = self._dragged()
            arrow = self._arrow()
            at = self._pressed[0]
            pieces = self.companion.battle.terrain.values()
            self._pressed = None
            if arrow is not None:
                self.pad.give(arrow)
                return
            self.panel.select(next((piece for piece in pieces if piece.shape.holds(at)), None))
            if dragged:
                self.companion.put(dragged)

    def _key(self, event: pygame.Event) -> None:
        piece = self.panel.piece
        key = meaning(event)
        if key == Key.SPACE:
            self._go_on()
        elif key == Key.UNDO:
            self.companion.undo()
        elif key in (Key.SAVE, Key.SAVE_AS):
            self.save_as()
        elif key == Key.ESCAPE:
            self.let_go()
            self.questioner.dismiss()
            self.panel.select(None)
        elif piece and key in TURNS:
            self.panel.turn(TURNS[key] * (1 if is_shifted(event) else 15))
        elif piece and key in ARROWS:
            x, y = piece.at
            east, north = ARROWS[key]
            self.companion.put(piece.moved((x + east * NUDGE, y + north * NUDGE)))
        elif piece and key in REMOVING:
            self.companion.remove(piece)

    def let_go(self) -> None:
        self._pressed = None
        self.pad.aim = None
        self.questioner.release()

    def _go_on(self) -> None:
        self.panel.select(None)
        self.questioner.dismiss()
        self.companion.go_on()
        if self.companion.turn_is_done and not self.companion.moves():
            self.say("Nothing on this table moves. Add a piece of the kind that the rule is about.")

    def update(self, seconds: float) -> None:
        self.pad.update(self.window.ui)
        self.questioner.follow(self.panel.piece)
        self._time += seconds
        self.toast = self.toast[0], self.toast[1] - seconds
        if self._last is not (last := self.companion.battle.events[-1]):
            self._last, self._time, self.moves = last, 0.0, self.companion.moves()
            self.panel.refresh()

    @property
    def resting(self) -> bool:
        return not self._view.unfinished and (
            self.toast[1] <= 0 and self._time > Animation(self.companion.battle.events[-1]).seconds
        )

    def draw(self, ui: Ui) -> None:
        whole = ui.surface.get_rect()
        gap = ui.px(10)
        companion = self.companion
        top = Rect(0, 0, whole.w, ui.px(40))
        left = Rect(gap, top.bottom + gap, ui.px(262), whole.h - top.bottom - 2 * gap)
        right = Rect(whole.w - gap - ui.px(410), left.y, ui.px(410), left.h)
        view = Rect(left.right, left.y, right.x - left.right, left.h).inflate(
            -ui.px(52), -ui.px(44)
        )
        self.camera = Camera.fitting(companion.battle.scenario.table, view)
        self._draw_table(ui)
        for rect, key, fill in (
            (left, "layout", self.panel.draw),
            (right, "moves", self._draw_moves),
        ):
            ui.box(rect, theme.PANEL)
            with ui.scrolling(key, rect.inflate(-ui.px(24), -ui.px(20))) as column:
                fill(column)
        self._draw_top(ui, top)
        if self.toast[1] > 0:
            at = view.centerx, view.y + ui.px(30)
            paint.label(ui.surface, self.toast[0], at, ui.px(16), theme.DANGER, below=True)

    def _draw_top(self, ui: Ui, rect: Rect) -> None:
        companion = self.companion
        ui.surface.fill(theme.PANEL, rect)
        buttons: list[tuple[str, Action | None]] = [
            ("Menu", self.window.show_menu),
            ("Undo", companion.undo if companion.can_undo else None),
        ]
        for n, (label, action) in enumerate(buttons, 1):
            ui.button(
                Rect(rect.right - ui.px(8 + 75 * n), ui.px(7), ui.px(70), ui.px(26)),
                label,
                action,
                rapid=label == "Undo",
            )
        title = f"{companion.battle.scenario.name} at a real table"
        name = ui.line(title, Rect(ui.px(16), 0, rect.w // 3, rect.h), 18, bold=True)
        rest = Rect(name.right + ui.px(16), 0, rect.w - name.right - ui.px(270), rect.h)
        colour = theme.DANGER if companion.problem else theme.MUTED
        ui.line(companion.problem or f"Saved as you go, in {companion.path.name}", rest, 13, colour)

    def _draw_table(self, ui: Ui) -> None:
        battle = self.companion.battle
        pen = Pen(ui.surface, self.camera, ui.scale * 1.15)
        last = battle.events[-1]
        dragged = self._dragged()
        busy = self.companion.game.pending or dragged or self.questioner.question
        if is_move(last) and not busy:
            # A cue's label would give the length in decimals, beside the instruction's quarters.
            cues = [
                replace(c, caption="") if isinstance(c, Drift | Swing) else c for c in last.cues
            ]
            animation = Animation(replace(last, cues=tuple(cues)))
            scene, under, over = animation.frame(battle, min(1, self._time / animation.seconds))
        else:
            scene = Scene(battle)
            under = ()
            over = ()
        if dragged:
            scene.show(dragged)
            scene.raised[dragged.id] = 0.5
        self._view.draw(pen, scene, under, [*over, partial(self._draw_marks, scene=scene)])
        width, depth = battle.scenario.table
        (west, north), (east, south) = pen.camera.pixels([(0, depth), (width, 0)])
        size = ui.px(24)
        for words, rect in (
            ("12 o'clock: the far edge", Rect(west, north - size - 2, east - west, size)),
            ("6 o'clock: your edge", Rect(west, south + 2, east - west, size)),
            ("9", Rect(west - size - 3, north, size, south - north)),
            ("3", Rect(east + 3, north, size, south - north)),
        ):
            ui.line(words, rect, 14, theme.MUTED, True, 0.5)

    def _draw_marks(self, pen: Pen, scene: Scene) -> None:
        if rolling := self.companion.rolling_for:
            pen.outline(scene.terrain[rolling.id].shape, theme.GOLD, 3)
        if piece := self._dragged() or self.panel.piece:
            clash = objection(scene.battle, piece)
            pen.outline(piece.shape, theme.DANGER if clash else theme.CHALK, 2.5)
        for piece in scene.terrain.values():
            x, y = pen.camera.pixel(piece.at)
            size = round(16 * pen.weight)
            if (reach := piece.outline.radius * pen.camera.scale) < size * 1.6:
                x += reach + size * 0.7  # Its number would hide a small piece.
            paint.label(pen.surface, str(number_of(piece)), (x, y + size * 0.87), size)
        if self._questioning:
            self.questioner.draw(pen, tagged=False)
        if dragged := self._dragged():
            pen.label(whereabouts(dragged), dragged.at, clear=dragged.outline.radius)
        if (bearing := self._arrow()) is not None and self._pressed:
            pen.arrow([self._pressed[0], self._pointer], theme.GOLD)
            pen.label(oclock(bearing), self._pointer, theme.GOLD)

    def _draw_moves(self, column: Column) -> None:
        ui = column.ui
        companion = self.companion
        turn = companion.battle.clock.round
        real = bool(companion.battle.dice.real)
        choices = ("Birnam rolls", False), ("I roll real dice", True)
        for cell, (label, value) in zip(column.cells(2, 30), choices, strict=True):
            choose = partial(companion.use_real_dice, value)
            ui.button(cell, label, choose, "on" if real == value else "plain")
        column.take(8)
        label = "Roll for me" if self.pad.die else "Next piece"
        label = f"Start turn {turn + 1}" if companion.turn_is_done else label
        ui.button(column.take(42), f"{label}  (Space)", self._go_on, "main", size=16)
        column.take(10)
        earlier = self.moves
        if self.pad.die:
            if piece := companion.rolling_for:
                column.text(piece.name, 24, theme.GOLD, True)
            column.card(self.pad.draw, theme.CHALK)
        elif self.moves:
            column.card(partial(self._draw_move, *self.moves[0]), theme.GOLD)
            earlier = self.moves[1:]
        else:
            column.text(
                "Make the screen match your table, and mark each real piece with its number. "
                "After every player's turn, press Space and move each piece as you are told.",
                16,
                theme.MUTED,
            )
        if not self.pad.die:
            self.questioner.draw_card(column)
        if earlier:
            column.heading(f"Earlier in turn {turn}")
        for _, words, _ in earlier:
            column.text(words, 14)
            column.take(4)
        column.heading("The rules")
        for words in companion.battle.scenario.clauses.values():
            column.text(words, 13, theme.MUTED)
            column.take(5)

    def _draw_move(self, event: Event, words: str, check: str, column: Column) -> None:
        column.text(words, 27, bold=True)
        column.text(check, 15)
        size = column.ui.px(36)
        step = round(size * 1.15)
        faces = [
            die(roll.face, roll.sides, round(value), size)
            for roll in event.dice
            for value in roll.values
        ]
        across = max(1, column.w // step)
        for first in range(0, len(faces), across):
            row = column.take(46)
            for n, face in enumerate(faces[first : first + across] if column.inked else ()):
                column.ui.surface.blit(face, (row.x + n * step, row.y + size // 5))
        if self.companion.turn_is_done:
            column.text("That was the last piece. Play on.", 15, theme.GOOD, True)


class WhichTable(Dialog):
    title = "Companion for a real table"

    def __init__(self, window: Host, scenarios: Sequence[Scenario]) -> None:
        super().__init__(window)
        self._scenarios = scenarios

    def _open(self, scenario: Scenario) -> None:
        self.window.show(CompanionScreen(self.window, Companion.open(scenario)))

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [("Cancel", self.close)]

    def body(self, column: Column) -> None:
        column.text("It works out where the terrain goes, for a game with real miniatures.", 15)
        for scenario in self._scenarios:
            column.take(8)
            row = column.take(40)
            if column.inked:
                column.ui.button(row, scenario.name, partial(self._open, scenario), size=15)
