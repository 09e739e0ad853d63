"""The editor's screen: lays out the panels, and passes input to the tools and the forms."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from sim.app.editor import pages, panels
from sim.app.editor.bench import Bench
from sim.app.editor.board import Board
from sim.app.editor.dialogs import Keys, Picker
from sim.app.editor.dice_page import draw_dice
from sim.app.editor.fielding import Fielding, is_force
from sim.app.editor.forms import Forms
from sim.app.editor.mission_page import draw_mission
from sim.app.editor.photo import SUFFIXES, Photo, Squaring
from sim.app.editor.selecting import Selecting
from sim.app.editor.stamps import Stamp, stamps
from sim.app.editor.survey import Problem
from sim.app.editor.tools import Boxing, Drawing, Pointer, Pointing, Stamping, Tool
from sim.app.editor.welcome import Welcome
from sim.app.file_list import FileList
from sim.app.imported import from_clipboard
from sim.app.keyboard import (
    ARROWS,
    REMOVING,
    TURNS,
    Key,
    is_shifted,
    key_name,
    meaning,
    shift_is_down,
)
from sim.app.mouse import is_second_click, zoom_factor
from sim.app.playtest import open_playtest
from sim.app.screen import Host, Message, Screen
from sim.app.table.screen import TableScreen
from sim.app.ui import Action, Column, Ui
from sim.engine.errors import Refused
from sim.engine.game import Game
from sim.engine.rule import Scenario
from sim.engine.study import is_study
from sim.files.drafts import Draft
from sim.files.importing.supplied import is_stat_table
from sim.files.opening import new_seed
from sim.files.templates import draft_of
from sim.files.writing import file_stem
from sim.geometry.plane import Point
from sim.players.computer import HUMAN
from sim.render import paint, theme
from sim.render.camera import Camera
from sim.render.pen import Pen

SLACK = 7
_PAGES = {"forces": "Forces", "start": "Forces", "rules": "Rules", "tables": "Dice"}
_PAGES |= dict.fromkeys(("goals", "tokens", "reserves", "set-up", "ending"), "Mission")


def choose_draft(window: Host) -> None:
    window.tell(Welcome(window, partial(open_editor, window)))


def open_editor(window: Host, draft: Draft) -> None:
    """If the same file has changes that were never saved, they are offered."""
    window.show(editor := Editor(window, draft))
    if window.screen is not editor:  # The work that it would replace is being asked about.
        return
    for other, _ in Draft.recoverable() if draft.path and not draft.unsaved else ():
        if other.path == draft.path:
            labels = {other: "Go on with those changes", draft: "Open it as it was saved"}
            title = "It has unsaved changes"
            window.tell(Picker(window, title, labels, lambda d: window.show(Editor(window, d))))
            return


class Editor(Screen):
    def __init__(self, window: Host, draft: Draft) -> None:
        super().__init__(window)
        self.bench = Bench(draft)
        self.board = Board()
        self.pointer = Pointer()
        self.forms = Forms(window, self.bench)
        self.forms.point_at = self.point_at
        self.camera = Camera.fitting(self.bench.survey.table, Rect(0, 0, 100, 100))
        self.tool: Tool = Selecting(self.bench, self.pointer)
        self.stamp = stamps()[0]
        self.zoning = False
        self.page = "Scenario"
        self.toast = ("", theme.TEXT, 0.0)
        self._shown = self.bench.chosen.copy()
        self._panning: Point | None = None
        self._last_key = ""
        self._last_click: tuple[Point, object] = (-1, -1), None
        """Where the table was last pressed, and the draft as it was then."""
        self._pictured: set[Stamp] = set()
        self._may_picture = False
        self._warned = False

    # What the panels and keys call

    def say(self, words: str, refused: bool = False) -> None:
        self.toast = words, theme.DANGER if refused else theme.TEXT, 2.5 + len(words) / 25

    def use(self, name: str) -> None:
        bench = self.bench
        self.zoning = False
        if name in ("Draw", "Box"):
            stamp = self.stamp = self.stamp if self.stamp.drawable else stamps()[0]

            def lay(ring: list[list[float]]) -> None:
                bench.add("terrain", {"kind": stamp.kind, "outline": ring}, stamp.kind)

            self.tool = (Drawing if name == "Draw" else Boxing)(bench, self.pointer, lay)
        elif name == "Stamp":
            self.tool = Stamping(bench, self.pointer, self.stamp)
        else:
            self.tool = Selecting(bench, self.pointer)

    def take(self, stamp: Stamp) -> None:
        drawing = self.tool.name in ("Draw", "Box") and stamp.drawable and not self.zoning
        self.stamp = stamp
        self.use(self.tool.name if drawing else "Stamp")

    def draw_zone(self, side: int) -> None:
        def lay(ring: list[list[float]]) -> None:
            self.bench.put(("forces", side ^ (self.bench.get(("swap",)) is True), "zone"), ring)
            self.use("Select")

        self.tool = Boxing(self.bench, self.pointer, lay)
        self.zoning = True
        self.say("Drag a box on the table. Afterwards it can be reshaped like any piece.")

    def draw_named_zone(self) -> None:
        def lay(ring: list[list[float]]) -> None:
            self.bench.add("zones", {"outline": ring}, "zone")
            self.use("Select")

        self.tool = Boxing(self.bench, self.pointer, lay)
        self.zoning = True
        self.say("Drag a box on the table. Goals and forces can then name it.")

    def point_at(self, then: Callable[[str], object]) -> None:
        def take(name: str) -> None:
            self.use("Select")
            then(name)

        self.tool = Pointing(self.bench, self.pointer, take)
        self.say("Click a piece, a marker, a zone or a table edge.")

    def pictured(self, stamp: Stamp) -> bool:
        """The palette's pictures arrive one a frame, so that the editor opens at once."""
        if self._may_picture and stamp not in self._pictured:
            self._pictured.add(stamp)
            self._may_picture = False
        return stamp in self._pictured

    def go_to(self, problem: Problem) -> None:
        self.use("Select")
        if self.bench.survey.thing(problem.place):
            self.bench.chosen = [problem.place]
            self.page = "Piece"
        else:
            self.page = _PAGES.get(str(problem.place[0]) if problem.place else "", "Scenario")
            self.forms.opened.add(problem.place)

    def undo(self) -> None:
        self.tool.cancel()
        self.bench.undo()

    def redo(self) -> None:
        self.tool.cancel()
        self.bench.redo()

    def toggle_grid(self) -> None:
        self.board.grid = not self.board.grid

    def help(self) -> None:
        self.window.tell(Keys(self.window))

    def welcome(self) -> None:
        choose_draft(self.window)

    def browse(self) -> None:
        self.window.tell(FileList(self.window, "Open a scenario or a save", self._open))

    def browse_photos(self) -> None:
        self.window.tell(FileList(self.window, "Open a photo", lambda p: self.square(Photo(p))))

    def _take_file(self, path: Path) -> None:
        """A photo to trace, a force to field, or something else to edit."""
        self.window.dialogs = []
        if path.suffix.lower() in SUFFIXES:
            self.square(Photo(path))
        elif is_stat_table(path):
            self.window.open_file(path)
        elif is_force(path):
            self.page = "Forces"
            self.window.tell(Fielding(self.window, self.bench, path, (0, 1)))
        else:
            self._open(path)

    def _paste_list(self) -> None:
        self.window.tell(Fielding(self.window, self.bench, from_clipboard(), (0, 1)))
        self.page = "Forces"

    def _open(self, path: Path) -> None:
        open_editor(self.window, draft_of(str(path)))

    def square(self, photo: Photo) -> None:
        def trace(photo: Photo) -> None:
            self.board.photo = photo
            self.use("Draw")

        self.window.tell(Squaring(self.window, photo, trace))

    def save(self) -> None:
        draft = self.bench.draft
        if not draft.path:
            self.save_as()
        elif draft.changed_elsewhere:
            over = partial(self._save, draft.path)
            ways = {self.save_as: "Save under another name", over: "Write over those changes"}
            self.window.tell(Picker(self.window, "The file has changed", ways, lambda way: way()))
        else:
            self._save(draft.path)

    def save_as(self) -> None:
        draft = self.bench.draft
        name = f"{file_stem(draft.name, 'scenario')}.toml"
        own = None if draft.changed_elsewhere else draft.path
        self.window.tell(FileList(self.window, "Save the scenario", self._save, name, own))

    def keep(self) -> str:
        draft = self.bench.draft
        self._finish_typing()
        draft.check_spare()
        if draft.problem:
            return f"The changes to {draft.name} will be lost if you leave. {draft.problem}"
        return ""

    def _save(self, path: Path) -> None:
        self.bench.draft.save(path)
        self.window.preferences.remember(path)
        self.bench.refresh()
        unready = ". It cannot be played yet" if self.bench.survey.problems else ""
        self.say(f"Saved as {path.name}, in {path.parent}{unready}")

    def _playable(self) -> Scenario:
        survey = self.bench.survey
        if survey.problems or not survey.scenario:
            raise Refused("Mend the problems first")
        return survey.scenario

    def play(self) -> None:
        scenario = self._playable()
        players = HUMAN, HUMAN if is_study(scenario) else "quick"
        table = TableScreen(self.window, Game.start(scenario, new_seed()), players)
        table.returns_to = self
        self.window.show(table)

    def playtest(self) -> None:
        open_playtest(self.window, self._playable(), draft=self.bench.draft)

    # Input

    def intercept(self, event: pygame.Event) -> bool:
        if event.type == pygame.DROPFILE:
            self._take_file(Path(event.file))
            return True
        if self.window.dialogs:
            return False
        typist = self.forms.typist
        hit = self.window.ui.under(self.window.ui.pointer)
        leaves = event.type == pygame.MOUSEBUTTONDOWN and not (hit and hit.name == typist.name)
        saves = meaning(event) in (Key.SAVE, Key.SAVE_AS)
        if typist.name and (leaves or saves):
            self._finish_typing()
            self.draw(self.window.ui)  # The buttons were made for the draft as it was.
        return False

    def _finish_typing(self) -> None:
        try:
            self.forms.typist.finish()
        except Refused as refusal:
            self.say(str(refusal), refused=True)

    def handle(self, event: pygame.Event) -> None:
        if self.forms.typist.handle(event):
            return
        pixel = self.window.ui.pointer
        pointer = self.pointer
        inside = self.camera.view.collidepoint(pixel)
        pointer.at = self.camera.point(pixel)
        pointer.slack = SLACK * self.window.ui.scale / self.camera.scale
        pointer.snaps = shift_is_down()
        if event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.MOUSEWHEEL and inside:
            self._zoom(zoom_factor(event))
        elif event.type == pygame.MOUSEBUTTONDOWN and inside and event.button == 1:
            self._press(event)
        elif event.type == pygame.MOUSEBUTTONDOWN and inside and event.button in (2, 3):
            self._panning = pixel
        elif event.type == pygame.MOUSEBUTTONUP:
            self._panning = None
            if event.button == 1:
                self.tool.release()
        elif event.type == pygame.MOUSEMOTION:
            pointer.over_table = inside
            if self._panning:
                self.camera = self.camera.panned(
                    pixel[0] - self._panning[0], pixel[1] - self._panning[1]
                )
                self._panning = pixel
            self.tool.move()

    def _press(self, event: pygame.Event) -> None:
        """If the first click of a double click changed the draft, the second does nothing."""
        pixel = self.window.ui.pointer
        spot, version = self._last_click
        same_spot = math.dist(spot, pixel) <= self.window.ui.px(SLACK)
        if is_second_click(event) and same_spot and version is not self.bench.draft.now:
            return
        self._last_click = pixel, self.bench.draft.now
        self._last_key = ""
        self.tool.press()

    def let_go(self) -> None:
        self._panning = None
        self.tool.let_go()

    def _key(self, event: pygame.Event) -> None:
        bench = self.bench
        key = meaning(event)
        again = key == self._last_key and bool(bench.draft.past) and not bench.draft.future
        self._last_key = ""
        east, north = ARROWS.get(key, (0, 0))
        if self.tool.key(key):
            return
        if key in ARROWS and not bench.selection:
            self.camera = self.camera.panned(-60 * east, 60 * north)
        elif key in ARROWS or key in TURNS:
            step, degrees = (1, 1) if is_shifted(event) else (0.1, 15)
            before = bench.draft.now
            bench.nudge(east * step, north * step, TURNS.get(key, 0) * degrees, again)
            if again or bench.draft.now is not before:
                self._last_key = key
        elif action := self._keys().get(key):
            action()

    def _keys(self) -> dict[str, Action]:
        tools = zip("VSDB", panels.TOOLS, strict=True)
        return {
            **{letter: partial(self.use, name) for letter, name in tools},
            **dict.fromkeys(REMOVING, self.bench.remove),
            "F": partial(self._zoom, 0),
            "G": self.toggle_grid,
            Key.ZOOM_IN: partial(self._zoom, 1.25),
            Key.ZOOM_OUT: partial(self._zoom, 0.8),
            Key.ESCAPE: self._cancel,
            Key.HELP: self.help,
            Key.PLAY: self.play,
            Key.UNDO: self.undo,
            Key.REDO: self.redo,
            Key.SAVE: self.save,
            Key.SAVE_AS: self.save_as,
            Key.OPEN: self.browse,
            Key.PASTE: self._paste_list,
            Key.NEW: self.welcome,
            Key.DUPLICATE: self.bench.copy,
        }

    def _cancel(self) -> None:
        if not self.tool.cancel():
            self.bench.chosen = [] if isinstance(self.tool, Selecting) else self.bench.chosen
            self.use("Select")

    def _zoom(self, factor: float) -> None:
        view = self.camera.view
        pixel = self.window.ui.pointer
        self.camera = self.camera.zoomed(factor, pixel if view.collidepoint(pixel) else view.center)

    # Drawing

    def update(self, seconds: float) -> None:
        self.toast = (*self.toast[:2], self.toast[2] - seconds)
        if (problem := self.bench.draft.problem) and not self._warned:
            self._warned = True
            advice = f"You can go on, and {key_name(Key.SAVE)} saves the scenario as usual."
            self.window.tell(Message(self.window, "No copy is kept for recovery", problem, advice))

    @property
    def resting(self) -> bool:
        return self._may_picture and self.toast[2] <= 0 and not self.board.view.unfinished

    def draw(self, ui: Ui) -> None:
        whole = ui.surface.get_rect()
        gap = ui.px(10)
        table = self.bench.survey.table
        top = Rect(0, 0, whole.w, ui.px(40))
        bottom = Rect(gap, whole.h - ui.px(48), whole.w - 2 * gap, ui.px(40))
        middle = Rect(gap, top.bottom + ui.px(7), bottom.w, bottom.y - top.bottom - ui.px(14))
        spare = middle.w - 2 * gap - middle.h * table[0] / table[1]
        left = round(min(ui.px(290), max(ui.px(240), spare * 0.41)))
        right = round(min(ui.px(420), max(ui.px(360), spare - left)))
        view = Rect(
            middle.x + left + gap,
            middle.y,
            max(8, middle.w - left - right - 2 * gap),
            max(8, middle.h),
        )
        self.camera = (
            self.camera.within(view) if self.camera.table == table else Camera.fitting(table, view)
        )
        self._may_picture = True
        panels.draw_left(ui, Rect(middle.x, middle.y, left, middle.h), self)
        self._draw_pages(ui, Rect(middle.right - right, middle.y, right, middle.h))
        hit = ui.under(ui.pointer)
        self.board.draw(
            Pen(ui.surface, self.camera, ui.scale), self.bench, self.tool, hit and hit.hover
        )
        panels.draw_top(ui, top, self)
        panels.draw_bottom(ui, bottom, self)
        words, colour, seconds = self.toast
        if seconds > 0:
            paint.label(
                ui.surface, words, (view.centerx, view.y + ui.px(60)), ui.px(15), colour, below=True
            )

    def _draw_pages(self, ui: Ui, rect: Rect) -> None:
        forms = self.forms
        chosen = self.bench.chosen
        if chosen != self._shown:
            self.page = "Piece" if chosen else "Scenario" if self.page == "Piece" else self.page
            self._shown = chosen.copy()
        drawers: dict[str, Callable[[Column, Forms], None]] = {
            "Scenario": pages.draw_scenario,
            "Piece": pages.draw_selection,
            "Forces": partial(pages.draw_forces, draw_zone=self.draw_zone),
            "Mission": partial(draw_mission, draw_zone=self.draw_named_zone),
            "Rules": pages.draw_rules,
            "Dice": draw_dice,
        }
        ui.box(rect, theme.PANEL, 10)
        inner = rect.inflate(-ui.px(28), -ui.px(24))
        tabs = ui.column(inner)
        for cell, name in zip(tabs.cells(len(drawers), 30, 2), drawers, strict=True):
            ui.button(
                cell,
                name,
                partial(setattr, self, "page", name),
                "on" if name == self.page else "plain",
                size=11.5,
            )
        tabs.take(14)
        forms.typist.boxes = {}
        with ui.scrolling(
            self.page, Rect(inner.x, tabs.y, inner.w, inner.bottom - tabs.y)
        ) as column:
            drawers[self.page](column, forms)
