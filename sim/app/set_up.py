"""The set-up screen: forces, players, the table and the seed."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import pygame
from pygame import Rect

from sim.app.army_lists import ArmyLists
from sim.app.field import Field
from sim.app.file_list import FileList
from sim.app.keyboard import Key, meaning
from sim.app.playtest import open_playtest
from sim.app.screen import Host, Screen
from sim.app.table.screen import TableScreen
from sim.app.ui import Column, Ui
from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.words import capital
from sim.files.opening import new_seed
from sim.files.rosters import bundled_rosters
from sim.files.scenarios import load_scenario
from sim.players.computer import COMPUTERS, HUMAN
from sim.players.plans import plans
from sim.render import theme
from sim.render.picture import table_picture

T = TypeVar("T")

LISTS = 230
"""The height of the army lists, in points."""
_LAYOUTS = {"file": "As designed", "seeded": "By the seed", "players": "Placed in turn"}
_STYLES = {
    "quick": "The computer, playing the mission and answering at once",
    "strong": "The computer, playing its choices out before it answers",
    "random": "The computer, doing anything that is legal",
}


class SetUp(Screen):
    def __init__(self, window: Host, name: str) -> None:
        super().__init__(window)
        self._name = name
        self._settings: dict[str, object] = {}
        self.scenario = load_scenario(name)
        self.players = [HUMAN, "quick" if self.scenario.forces else HUMAN]
        self._rosters = bundled_rosters(self.scenario.system)
        self._seed = Field(str(new_seed()), longest=9)
        self._picture: tuple[object, pygame.Surface] | None = None
        self.lists: ArmyLists | None = None

    def change(self, changes: Mapping[str, object]) -> None:
        """Load the scenario with more `--set` changes. A refusal leaves it as it was."""
        settings = self._settings | dict(changes)
        self.scenario = load_scenario(self._name, _typed(settings))
        self._settings = settings

    def _playtest(self) -> None:
        open_playtest(self.window, self.scenario, name=self._name, settings=_typed(self._settings))

    def field_roster(self, side: int, roster: str | Path) -> None:
        self.change({f"forces.{side + 1}.roster": str(roster), f"forces.{side + 1}.name": ""})

    def _start(self) -> None:
        if not self._seed.text.strip().isdecimal():
            raise BadInput(f"The seed must be a whole number, such as 42, not {self._seed.text!r}.")
        game = Game.start(self.scenario, int(self._seed.text))
        self.window.show(TableScreen(self.window, game, self.players))

    def handle(self, event: pygame.Event) -> None:
        if self._seed.handle(event):
            return
        key = meaning(event)
        if key == Key.ESCAPE:
            self.window.show_menu()
        elif key == Key.PASTE:
            self.window.paste_list()
        elif key in (Key.ENTER, Key.SPACE):
            self._start()

    def draw(self, ui: Ui) -> None:
        page = ui.surface.get_rect().inflate(-ui.px(48), -ui.px(48))
        panel = Rect(page.right - ui.px(600), page.y, ui.px(600), page.h)
        self._draw_table(ui, Rect(page.x, page.y, panel.x - page.x - ui.px(20), page.h))
        ui.box(panel, theme.PANEL, 10)
        inner = panel.inflate(-ui.px(44), -ui.px(36))
        with ui.scrolling("set-up", Rect(inner.x, inner.y, inner.w, inner.h - ui.px(56))) as column:
            column.text(self.scenario.name, 26, bold=True)
            column.text(self.scenario.briefing, 14, theme.MUTED)
            for side in range(len(self.scenario.forces)):
                self._draw_side(column, side)
            self._draw_table_choices(column)
        foot = ui.column(Rect(inner.x, inner.bottom - ui.px(42), inner.w, 0))
        back, test, start = foot.cells(3, 42, 10)
        ui.button(test, "Playtest", self._playtest if self.scenario.forces else None, size=15)
        ui.button(back, "Back", self.window.show_menu, size=15)
        ui.button(start, "Start", self._start, "main", size=15)

    def _draw_table(self, ui: Ui, rect: Rect) -> None:
        seed = int(self._seed.text) if self._seed.text.strip().isdecimal() else 1
        wanted = id(self.scenario), seed if self.scenario.layout == "seeded" else 0, rect.size
        if min(rect.size) < 20:
            return
        below = rect.move_to(h=ui.px(LISTS) * bool(self.scenario.forces)).move_to(
            bottom=rect.bottom
        )
        above = rect.move_to(h=max(20, rect.h - below.h - ui.px(12) * bool(below.h)))
        if not self._picture or self._picture[0] != wanted:
            battle = Game.start(self.scenario, seed).battle
            self._picture = wanted, table_picture(battle, above.size)
            self.lists = ArmyLists(battle) if self.scenario.forces else None
        ui.surface.blit(self._picture[1], above)
        if self.lists:
            self.lists.draw(ui, below, above)

    def _draw_side(self, column: Column, side: int) -> None:
        ui = column.ui
        force = self.scenario.forces[side]
        edge = "south" if self.scenario.starts_south(side) else "north"
        column.take(14)
        row = column.take(24)
        ui.box(
            Rect(row.x, row.y + ui.px(3), ui.px(5), row.h - ui.px(6)), theme.side_colour(side), 3
        )
        title = f"{force.name} · {self.scenario.strength(side)} · from the {edge}"
        ui.line(title, row.inflate(-ui.px(14), 0).move(ui.px(7), 0), 15, bold=True)
        fielded = self.scenario.source["forces"][side]["roster"].get("name")
        chosen = next((stem for stem, name in self._rosters.items() if name == fielded), "")

        def pick(stem: str) -> None:
            if stem:
                self.field_roster(side, stem)
            else:
                self.window.tell(
                    FileList(self.window, "Open a roster", partial(self.field_roster, side))
                )

        _choices(column, "Force", self._rosters | {"": "From a file"}, chosen, pick)
        players = {HUMAN: "Human"} | {name: capital(name) for name in COMPUTERS}
        player = self.players[side]
        seat = partial(self.players.__setitem__, side)
        kind, _, plan = player.partition(":")
        _choices(column, "Player", players, kind, seat, _STYLES.get(kind, ""))
        if kind == "quick":
            self._draw_plan(column, side, plan)

    def _draw_plan(self, column: Column, side: int, plan: str) -> None:
        """One button, which steps through the plans."""
        ids = ["", *plans()]
        following = ids[(ids.index(plan) + 1) % len(ids)]
        hold = partial(self.players.__setitem__, side, f"quick:{following}".removesuffix(":"))
        label = f"Always: {plans()[plan].name}" if plan else "Its own choice, each round"
        tip = plans()[plan].about if plan else "Click to hold it to one plan"
        beside = _labelled(column, "Plan")
        column.ui.button(beside.take(30), label, hold, tip=tip, rapid=True)
        column.y = beside.y

    def _draw_table_choices(self, column: Column) -> None:
        scenario = self.scenario
        ui = column.ui

        def setter(key: str) -> Callable[[Any], None]:
            return lambda value: self.change({key: value})

        column.take(14)
        _choices(column, "Terrain", _LAYOUTS, scenario.layout, setter("layout"))
        if scenario.forces:
            _choices(
                column,
                "Edges",
                {False: "As designed", True: "Swapped"},
                scenario.swapped,
                setter("swap"),
            )
        beside = _labelled(column, "Seed")
        box, again = beside.cells(2, 32)
        self._seed.draw(ui, box, "seed")
        ui.button(again, "New seed", lambda: self._seed.set(str(new_seed())), rapid=True)
        column.y = beside.y
        for rule in scenario.rules:
            heading = rule.title
            hints = get_type_hints(type(rule))
            for option in fields(rule):
                hint = hints[option.name]
                labels = dict[Any, str]()
                if hint is bool:
                    labels = {False: "Off", True: "On"}
                elif get_origin(hint) is Literal:
                    labels = {
                        value: capital(str(value).replace("-", " ")) for value in get_args(hint)
                    }
                if labels:
                    name = capital(option.name.replace("_", " "))
                    about = option.metadata.get("about", "")
                    if heading:
                        column.heading(heading)
                        heading = ""
                    pick = setter(f"rules.{rule.id}.{option.name}")
                    _choices(column, name, labels, getattr(rule, option.name), pick, about)


def _typed(settings: Mapping[str, object]) -> list[str]:
    return [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]


def _labelled(column: Column, label: str) -> Column:
    """Write a label at the left, and give the room beside it."""
    ui = column.ui
    indent = column.ui.px(96)
    column.take(5)
    ui.line(label, Rect(column.x, column.y, indent - ui.px(6), ui.px(30)), 13, theme.MUTED)
    return Column(ui, column.x + indent, column.y, column.w - indent)


def _choices(
    column: Column,
    label: str,
    labels: Mapping[T, str],
    chosen: T,
    pick: Callable[[T], object],
    about: str = "",
) -> None:
    beside = _labelled(column, label)
    items = list(labels.items())
    across = min(4, len(items))
    for first in range(0, len(items), across):
        beside.take(4 if first else 0)
        for cell, (value, name) in zip(beside.cells(across, 30), items[first:], strict=False):
            column.ui.button(cell, name, partial(pick, value), "on" if value == chosen else "plain")
    if about:
        beside.take(2)
        beside.text(about, 12, theme.MUTED)
    column.y = beside.y
