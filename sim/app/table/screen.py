"""The table screen: lays out the panels, and passes input to the hand, the tools and the keys."""

import math
import sys
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from sim.app.keyboard import Key, key_name, meaning, shift_is_down
from sim.app.mouse import is_second_click, zoom_factor
from sim.app.screen import Host
from sim.app.table import bars
from sim.app.table.close_up import CloseUp
from sim.app.table.club import Club
from sim.app.table.controls import Controls
from sim.app.table.hand import STILL
from sim.app.table.keys import bindings
from sim.app.table.log import Log
from sim.app.table.orders import Orders
from sim.app.table.overlays import Overlays
from sim.app.table.pointed import PointedCard
from sim.app.table.projector import Pointer
from sim.app.table.timeline import Timeline
from sim.app.table.tools import draw_ranges
from sim.app.ui import Hit, Ui
from sim.engine.game import Game
from sim.engine.parts import Terrain
from sim.files.claims import unused_name
from sim.files.saves import SUFFIX, write_save
from sim.files.writing import user_folder
from sim.geometry.plane import Point
from sim.render import paint, theme
from sim.render.pen import Pen
from sim.render.stage import divide
from sim.render.table import Layer, TableView
from sim.render.trails import draw_trails, trails

REACTION = 0.3
"""Seconds after the show stops in which a press of Space was still meant for the show."""


class TableScreen(Controls):
    def __init__(
        self, window: Host, game: Game, players: Sequence[str], source: Path | None = None
    ) -> None:
        """`source` is the save that the game was opened from."""
        super().__init__(window, game, players)
        if source:
            self.session.autosave.opened_from(source, game)
        self.log = Log(self.session)
        self.timeline = Timeline(self.session)
        self.orders = Orders(self)
        self.overlays = Overlays(self.hand)
        self.pointed = PointedCard(self.hand)
        self.club = Club(self)
        self._close_up = CloseUp(self.hand)
        self._view = TableView(gradual=True)
        self._keys = [*bindings(self), *self.club.bindings()]
        self.key_help = [(binding.name, binding.does) for binding in self._keys if binding.name]
        self._panning: Point | None = None
        self._announced: object = game.battle.result
        self._held: object = None
        self._orders_out = False
        self._left = False
        self._warned = False
        self._last_click: tuple[Point, int] = (-1, -1), 0
        """Where the table was last pressed, and how many answers had been given by then."""
        if game.restarted:
            self.say("The rules have changed since this save, so its last action starts again.")

    def keep(self) -> str:
        session = self.session
        session.save()
        problem = session.autosave.problem(wait=True)
        if problem and session.game.history != self._saved:
            return f"The game will be lost if you leave it. {problem}"
        return ""

    def leave(self) -> None:
        if not self._left:
            self._left = True
            self.club.projector.close()
            self.session.thinker.stop()
            self.forecaster.worker.stop()
            self.session.save()
            if problem := self.session.autosave.problem(wait=True):
                print(problem, file=sys.stderr)

    def rescue(self) -> Path:
        path = unused_name(user_folder() / f"rescued-{datetime.now():%Y%m%d-%H%M%S}{SUFFIX}")
        write_save(path, self.session.game, self.session.players)
        return path

    def intercept(self, event: pygame.Event) -> bool:
        if self.club.projector.takes(event):
            return True
        if event.type == pygame.MOUSEMOTION:
            self._lift_from_button()
        return False

    def _lift_from_button(self) -> None:
        """A press on an offer's button that has come on to the table goes on as a drag there."""
        ui = self.window.ui
        button = ui.held
        if button and button.lifts and button.click and self.camera.view.collidepoint(ui.pointer):
            ui.held = None
            button.click()
            if self.hand.drag:
                self.hand.pressed = self.camera.point(button.rect.center)

    def handle(self, event: pygame.Event) -> None:
        if self.club.pad.handle(event):
            return
        pointer = self.window.ui.pointer
        hand = self.hand
        hand.slack = STILL * self.window.ui.scale / self.camera.scale
        on_table = self.camera.view.collidepoint(pointer)
        if event.type == pygame.KEYDOWN and not hand.key(event):
            key = meaning(event)
            if binding := next((b for b in self._keys if b.key == key), None):
                binding.action()
        elif event.type == pygame.MOUSEWHEEL and on_table:
            self.zoom(zoom_factor(event))
        elif event.type == pygame.MOUSEBUTTONDOWN and on_table:
            hand.pointer = self.camera.point(pointer)
            if event.button == 1:
                self._press(event)
            elif event.button == 3 and hand.drag:
                hand.add_waypoint()
            elif event.button in (2, 3):
                self._panning = pointer
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1:
            hand.move(self.camera.point(pointer), on_table)
            self.tool.release() if self.tool else hand.release(shift_is_down())
        elif event.type == pygame.MOUSEBUTTONUP:
            self._panning = None
        elif event.type == pygame.MOUSEMOTION:
            if self._panning:
                self.pan(pointer[0] - self._panning[0], pointer[1] - self._panning[1])
                self._panning = pointer
            if on_table and self.session.decision:
                self.session.playback.clear_outcome()
            hand.move(self.camera.point(pointer), on_table)

    def _press(self, event: pygame.Event) -> None:
        """If the first click of a double click gave an answer, the second gives no other."""
        pointer = self.window.ui.pointer
        spot, answered = self._last_click
        same_spot = math.dist(spot, pointer) <= self.window.ui.px(2 * STILL)
        if is_second_click(event) and same_spot and answered != self.session.answered:
            return
        self._last_click = pointer, self.session.answered
        (self.tool or self.hand).press()

    def let_go(self) -> None:
        self._panning = None
        self.club.pad.aim = None
        self.hand.questioner.release()
        if self.tool:
            self.tool.release()
        if self.hand.pressed:
            self.hand.cancel()

    def update(self, seconds: float) -> None:
        session = self.session
        session.update(seconds)
        self._hurrying_for -= seconds
        if session.playback.busy or not (session.decision or session.refereeing):
            self._hurrying_for = max(self._hurrying_for, REACTION)
        self.hand.update(seconds)
        self.camera = self._close_up.steer(self.camera, seconds)
        self.hint.update()
        self.threats.update()
        ui = self.window.ui
        self.pointed.update(ui, self.camera.view.collidepoint(ui.pointer), seconds)
        self.club.update(seconds)
        self.forecaster.update()
        # A refusal is out of date once something else has been accepted.
        stale = self.toast[1] == theme.DANGER and self._refused_at != session.answered
        self.toast = (*self.toast[:2], 0 if stale else self.toast[2] - seconds)
        if (problem := session.autosave.problem()) and not self._warned:
            self._warned = True
            self.say(f"{problem} {key_name(Key.SAVE)} saves the game elsewhere.", refused=True)
        if session.finished and session.game.battle.result is not self._announced:
            self._announced = session.game.battle.result
            session.save()
            self._show_result()

    @property
    def resting(self) -> bool:
        session = self.session
        hand = self.hand
        thinking = (self.hint.wanted and not self.hint.advice) or self.forecaster.working
        moving = hand.spring or self.toast[2] > 0 or isinstance(self.tool, Pointer)
        moving = moving or self._view.unfinished or self._close_up.active
        moving = moving or self.club.projector.unfinished
        moving = moving or self.threats.working or self.pointed.fading
        counting = session.decision and self._hurrying_for > 0
        return bool(session.decision or session.waiting or session.finished) and not (
            thinking or moving or counting
        )

    def draw(self, ui: Ui) -> None:
        self._draw_projected(ui) if self.club.projector.here else self._draw_panels(ui)
        self.orders.tray.draw_picked(ui)
        self._draw_remarks(ui, self.camera.view)

    def _draw_projected(self, ui: Ui) -> None:
        """The table and its caption. The orders come out when the mouse goes to them."""
        projector = self.club.projector
        view, words = divide(ui.surface.get_rect(), self.camera.table)
        self.camera = self.camera.within(view)
        self._draw_table(ui)
        inner = words.inflate(-ui.px(20), -ui.px(20))
        below = words.y > view.y
        panel = inner
        if below:  # That band is too low for the orders, so they rise over the table.
            panel = Rect(0, 0, ui.px(310), inner.bottom - ui.px(10))
            panel.bottomright = inner.bottomright
        stays_out = self._orders_out and panel.collidepoint(ui.pointer)
        wanted = words.collidepoint(ui.pointer) or stays_out
        self._orders_out = wanted and bool(self.session.decision or self.session.waiting)
        if below or not self._orders_out:
            projector.stage.draw_words(ui.surface, words, self.hand.battle, projector.caption())
        if self._orders_out:
            ui.hit(Hit(panel, "orders"))  # No click goes through to the table.
            self.orders.draw(ui, panel)
        self.club.draw(ui, inner)

    def _draw_panels(self, ui: Ui) -> None:
        whole = ui.surface.get_rect()
        gap = ui.px(10)
        top = Rect(0, 0, whole.w, ui.px(40))
        bottom = Rect(gap, whole.h - ui.px(48), whole.w - 2 * gap, ui.px(40))
        middle = Rect(
            gap, top.bottom + ui.px(7), whole.w - 2 * gap, bottom.y - top.bottom - ui.px(14)
        )
        # The panels have what the table leaves, down to the least that they can be read at.
        spare = middle.w - 2 * gap - middle.h * self.camera.table[0] / self.camera.table[1]
        left = round(min(ui.px(310), max(ui.px(250), spare * 0.42)))
        right = -gap if self.wide else round(min(ui.px(430), max(ui.px(236), spare - left)))
        view = Rect(
            middle.x + left + gap,
            middle.y,
            max(8, middle.w - left - right - 2 * gap),
            max(8, middle.h),
        )
        self.camera = self.camera.within(view)
        self._draw_table(ui)
        session = self.session
        hand = self.hand
        playback = self.session.playback
        shown = self, playback.cursor, id(playback.shown.events[-1]), session.refereeing
        state = shown, id(session.decision), session.paused, session.reviewing, self.tool
        orders = state, self.prompt(), self.next_action()[0], tuple(hand.chosen), hand.armed
        subject = self.orders.subject
        asked = orders, hand.questioner.stamp(), hand.aiming, subject and subject.id
        # Picking a piece up and laying out each of the two panels take a frame each.
        busy = hand.drag not in (None, self._held)
        self._held = hand.drag
        rect = Rect(middle.x, middle.y, left, middle.h)
        busy |= ui.keeping("orders", rect, asked, self.orders.draw, may_lag=busy)
        width = max(right, ui.px(236))
        beside = Rect(middle.right - width, middle.y, width, middle.h)
        self.pointed.measure(ui, beside)
        if not self.wide:
            logged = shown, self.log.happening.stamp(), self.pointed.height
            ui.keeping("log", beside, logged, partial(self.log.draw, pointed=self.pointed), busy)
        heading = self, playback.shown.clock, self.threats.on, self.tool, session.refereeing, view
        ui.keeping("top", top, heading, partial(bars.draw_top, screen=self))
        controls = state, len(session.game.battle.events), self.hint.advice, self.forecaster.turns
        draw = partial(bars.draw_bottom, screen=self, club=self.club, timeline=self.timeline)
        ui.keeping("bottom", bottom, controls, draw)
        self.pointed.draw(ui, beside, 0 if self.wide else self.log.card_height)
        if self.club.pad.die or not self.pointed.model:
            self.club.draw(ui, beside)

    def _draw_remarks(self, ui: Ui, view: Rect) -> None:
        hit = ui.under(ui.pointer)
        self.overlays.point_at(hit and hit.hover)
        if drag := self.hand.carrying:  # At whichever end of the table the hand is not.
            high = ui.pointer[1] > view.centery
            at = view.centerx, view.y + ui.px(34) if high else view.bottom - ui.px(34)
            paint.label(ui.surface, drag.hint(), at, ui.px(11), theme.MUTED, below=high)
        words, colour, seconds = self.toast
        if seconds > 0:
            paint.label(
                ui.surface, words, (view.centerx, view.y + ui.px(60)), ui.px(15), colour, below=True
            )

    def _draw_table(self, ui: Ui) -> None:
        scene, acted_under, acted_over = self.session.playback.frame()
        self.overlays.prepare(scene)
        self.hand.zones = self._view.zones.ask(scene)
        under: list[Layer] = [self.threats.under, *acted_under, self.overlays.under]
        over: list[Layer] = [*acted_over, self.tool.over if self.tool else self.overlays.over]
        followed = [piece.id for piece in self.hand.selection if isinstance(piece, Terrain)]
        if self.trails or followed:
            found = trails(scene.battle.events)
            under.insert(
                0, partial(draw_trails, found=found, pieces=found if self.trails else followed)
            )
        over = [self.threats.over, self.forecaster.draw, self.hint.draw, *over]
        if self.ranges:
            over.insert(0, partial(draw_ranges, hand=self.hand))
        projector = self.club.projector
        pen = Pen(ui.surface, self.camera, ui.scale)
        pen = projector.stage.pen(ui.surface, self.camera) if projector.here else pen
        self._view.draw(pen, scene, under, over)
        projector.mirror(scene, under, over)
