"""The first screen: a picture and a briefing for each scenario."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from textwrap import shorten

import pygame
from pygame import Rect

from sim.app.file_list import FileList
from sim.app.folders import date_of, readable
from sim.app.keyboard import Key, meaning
from sim.app.own_scenarios import Entry, own_entry, own_files
from sim.app.playtest import open_playtest
from sim.app.screen import Dialog, Host, Question, Screen
from sim.app.set_up import SetUp
from sim.app.show.screen import Show
from sim.app.table.autosave import (
    FINISHED_KEPT,
    UNFINISHED_KEPT,
    KeptGame,
    recent_games,
    surplus_games,
)
from sim.app.table.screen import TableScreen
from sim.app.ui import Action, Column, Hit, Ui
from sim.engine.game import Game
from sim.engine.rule import Scenario
from sim.engine.study import is_study
from sim.engine.words import capital, count
from sim.files import catalogue
from sim.files.opening import new_seed
from sim.files.scenarios import load_scenario
from sim.files.writing import user_folder
from sim.home import MISSIONS, SCENARIOS
from sim.players.computer import HUMAN
from sim.render import theme
from sim.render.picture import table_picture

COLUMNS = 5
MOST_CARDS = 30
LONGEST_BRIEFING = 260


@cache
def _entries() -> list[Entry]:
    """The published games, then the studies, then the rest; in each, moving ground first."""

    def rank(entry: Entry) -> tuple[bool, bool, bool, float]:
        scenario = entry.scenario
        return (
            all(rule.id != entry.id for rule in scenario.rules),
            is_study(scenario),
            not any(r.moves_terrain for r in scenario.rules),
            scenario.table[0],
        )

    ids = sorted(catalogue.bundled(SCENARIOS), reverse=True)
    return sorted((Entry(id, load_scenario(id)) for id in ids), key=rank)


@cache
def _missions() -> list[Entry]:
    entries = (Entry(id, load_scenario(id)) for id in catalogue.bundled(MISSIONS))
    return sorted(entries, key=lambda entry: entry.scenario.system.title)


@lru_cache(maxsize=MOST_CARDS)
def _picture(entry: Entry) -> pygame.Surface:
    return table_picture(Game.start(entry.scenario, 1).battle, (640, 360), fill=True)


@lru_cache(maxsize=MOST_CARDS)
def _cropped(entry: Entry, size: tuple[int, int]) -> pygame.Surface:
    whole = _picture(entry)
    return pygame.transform.smoothscale(
        whole.subsurface(Rect((0, 0), size).fit(whole.get_rect())), size
    )


def _subtitle(scenario: Scenario) -> str:
    """Its game, and what the forces cost."""
    title = capital(scenario.system.title)
    costs = [scenario.cost(side) for side in range(len(scenario.forces))]
    if not any(costs):
        return title
    return f"{title} · {costs[0]} v {count(costs[1], scenario.system.coin)}"


class Menu(Screen):
    def __init__(self, window: Host) -> None:
        super().__init__(window)
        self._pictured = 0
        """Pictures arrive one a frame, so that the menu opens at once."""
        self._can_continue = bool(recent_games())
        self._cards = list(_entries())
        self._missions = False
        """The cards are the mission templates."""
        self._remembered: list[Path] | None = None
        self._unread: list[Path] = []
        """A person's own scenarios arrive one a frame too."""

    def update(self, seconds: float) -> None:
        preferences = self.window.preferences
        if self._remembered != preferences.scenarios:
            self._remembered = list(preferences.scenarios)
            self._cards = list(_entries())
            self._unread = own_files(preferences)
        if self._unread and self._pictured > len(self._cards):
            entry = own_entry(self._unread.pop(0))
            if entry and len(self._cards) < MOST_CARDS:
                self._cards.append(entry)

    def actions(self) -> list[tuple[str, Action | None]]:
        window = self.window
        return [
            ("Continue", self._continue if self._can_continue else None),
            ("Scenarios" if self._missions else "Missions", self._turn_over),
            ("Open", self._browse),
            ("Paste a list", window.paste_list),
            ("Editor", self._edit),
            ("Show", lambda: window.show(Show(window))),
            ("Companion", self._companion),
            ("Quit", window.quit),
        ]

    def _turn_over(self) -> None:
        self._missions = not self._missions
        self._pictured = 0

    def _shown(self) -> list[Entry]:
        return _missions() if self._missions else self._cards

    def _continue(self) -> None:
        games = recent_games()
        self._can_continue = bool(games)
        if len(games) == 1:
            self.window.open_file(games[0].path)
        elif games:
            self.window.tell(RecentGames(self.window))

    def ask_about_surplus(self) -> bool:
        """Whether there were so many unfinished games that it asked."""
        if not (games := surplus_games()):
            return False

        def discard() -> None:
            for game in games:
                game.discard()

        words = (
            f"Continue holds {UNFINISHED_KEPT + len(games)} unfinished games. The oldest "
            f"{len(games)} were last played on or before {date_of(games[0].changed)}."
        )
        ways = [
            (f"Discard the oldest {len(games)}", discard),
            ("Look at them", self._continue),
            ("Keep them all", None),
        ]
        self.window.tell(Question(self.window, "Clear out old games?", words, ways))
        return True

    # The editor and the companion are imported when chosen, so that the menu opens sooner.

    def _edit(self) -> None:
        from sim.app.editor.screen import choose_draft

        choose_draft(self.window)

    def _companion(self) -> None:
        from sim.app.companion.screen import WhichTable

        studies = [entry.scenario for entry in _entries() if is_study(entry.scenario)]
        self.window.tell(WhichTable(self.window, sorted(studies, key=lambda study: study.name)))

    def _browse(self) -> None:
        self.window.tell(FileList(self.window, "Open a save or a scenario", self.window.open_file))

    def _choose(self, entry: Entry) -> None:
        if is_study(entry.scenario):
            game = Game.start(entry.scenario, new_seed())
            self.window.show(TableScreen(self.window, game, (HUMAN, HUMAN)))
        else:
            self.window.show(SetUp(self.window, entry.id))

    def handle(self, event: pygame.Event) -> None:
        if meaning(event) == Key.OPEN:
            self._browse()
        elif meaning(event) == Key.PASTE:
            self.window.paste_list()
        elif event.type == pygame.WINDOWFOCUSGAINED:  # Another window may have saved a game.
            self._can_continue = bool(recent_games())

    @property
    def resting(self) -> bool:
        return self._pictured > len(self._shown()) and not self._unread

    def draw(self, ui: Ui) -> None:
        page = ui.surface.get_rect().inflate(-ui.px(64), -ui.px(40))
        top = ui.column(page).take(56)
        title = ui.line("Birnam", top, 36, bold=True)
        right = top.right
        for label, action in reversed(self.actions()):
            width = max(ui.px(88), ui.width(label, 14, True) + ui.px(28))
            rect = Rect(right - width, top.centery - ui.px(18), width, ui.px(36))
            ui.button(rect, label, action, "main" if label == "Continue" else "plain", size=14)
            right = rect.x - ui.px(8)
        beside = Rect(
            title.right + ui.px(18),
            top.y + ui.px(10),
            right - title.right - ui.px(30),
            top.h - ui.px(10),
        )
        ui.line("Wargames on ground that moves", beside, 16, theme.MUTED)
        foot = Rect(page.x, page.bottom - ui.px(16), page.w, ui.px(24))
        ui.line(
            "An unofficial fan tool. The games belong to their publishers.", foot, 12, theme.FAINT
        )
        self._draw_cards(
            ui, Rect(page.x, top.bottom + ui.px(14), page.w, foot.y - top.bottom - ui.px(22))
        )
        self._pictured += 1

    def _draw_cards(self, ui: Ui, area: Rect) -> None:
        entries = self._shown()
        across = min(COLUMNS, max(2, len(entries)))
        rows = math.ceil(len(entries) / across)
        height = min(470, max(300, (area.h / ui.scale - 14 * (rows - 1)) / rows - 1))
        with ui.scrolling("missions" if self._missions else "menu", area) as column:
            for first in range(0, len(entries), across):
                column.take(14 if first else 0)
                row = entries[first : first + across]
                for n, cell in enumerate(
                    column.cells(across, height, 14)[: len(entries) - first], first
                ):
                    self._draw_card(ui, cell, entries[n], row, n < self._pictured)

    def _draw_card(
        self, ui: Ui, rect: Rect, entry: Entry, row: list[Entry], pictured: bool
    ) -> None:
        scenario = entry.scenario
        pad = ui.px(14)
        over = ui.hit(Hit(rect, scenario.name, partial(self._choose, entry)))
        ui.box(rect, theme.CARD if over else theme.PANEL, 10, theme.MUTED if over else None)

        def words(column: Column, scenario: Scenario) -> int:
            title = column.take(27)
            if column.inked:
                ui.line(scenario.name, title, 19, bold=True)
            column.text(_subtitle(scenario), 12, theme.MUTED, True)
            column.take(3)
            column.text(
                shorten(scenario.briefing, LONGEST_BRIEFING, placeholder="…"), 12.5, theme.MUTED
            )
            return column.y

        width = rect.w - 2 * pad
        tallest = max(words(Column(ui, 0, 0, width, False), other.scenario) for other in row)
        frame = Rect(
            rect.x + ui.px(8), rect.y + ui.px(8), rect.w - ui.px(16), rect.h - tallest - ui.px(28)
        )
        if pictured and frame.h > 4:
            ui.surface.blit(_cropped(entry, frame.size), frame)
        if not is_study(scenario):
            corner = Rect(frame.right - ui.px(84), frame.y + ui.px(6), ui.px(78), ui.px(26))
            playtest = partial(open_playtest, self.window, scenario, name=entry.id)
            ui.button(corner, "Playtest", playtest, tip="Is it fair? Play many games", size=12)
        if entry.path:
            self._draw_file(ui, frame, entry.path)
        words(Column(ui, rect.x + pad, frame.bottom + ui.px(8), width), scenario)

    def _draw_file(self, ui: Ui, frame: Rect, path: Path) -> None:
        """A copy has the name of its original, so its card also names its file."""
        strip = Rect(frame.x, frame.bottom - ui.px(24), frame.w, ui.px(24))
        ui.box(strip, theme.CARD, 0)
        remembered = self.window.preferences.scenarios
        if path in remembered and path.parent != user_folder().resolve():
            button = Rect(strip.right - ui.px(60), strip.y, ui.px(60), strip.h)
            tip = "Take this card off the menu. The file stays"
            ui.button(button, "Hide", partial(remembered.remove, path), tip=tip, size=12)
            strip.w -= button.w
        ui.line(readable(path.name), strip.inflate(-ui.px(12), 0), 12, theme.GOLD, True)


class RecentGames(Dialog):
    title = "Continue a game"
    width = 720

    def __init__(self, window: Host) -> None:
        super().__init__(window)
        self._games = recent_games()

    def _discard(self, game: KeptGame) -> None:
        def discard() -> None:
            game.discard()
            self._games = recent_games()

        words = (
            f"{game.label.title}, last played on {date_of(game.changed)}, will be gone for good."
        )
        ways = [("Discard it", discard), ("Keep it", None)]
        self.window.tell(Question(self.window, "Discard this game?", words, ways))

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        latest = partial(self.window.open_file, self._games[0].path) if self._games else None
        return [("Cancel", self.close), ("Open the latest", latest)]

    def body(self, column: Column) -> None:
        for n, game in enumerate(self._games, 1):
            row = column.take(52)
            column.take(6)
            if column.inked:
                self._draw_game(column.ui, row, n, game)
        column.text(
            f"An unfinished game stays until you discard it. Of finished games, the last "
            f"{FINISHED_KEPT} stay.",
            13,
            theme.MUTED,
        )

    def _draw_game(self, ui: Ui, row: Rect, number: int, game: KeptGame) -> None:
        card = Rect(row.x, row.y, row.w - ui.px(96), row.h)
        over = ui.hit(Hit(card, f"game {number}", partial(self.window.open_file, game.path)))
        ui.box(card, theme.HOVER if over else theme.CARD, 6)
        words = ui.column(card.inflate(-ui.px(24), -ui.px(10)))
        top = words.take(23)
        date = ui.line(date_of(game.changed), top, 12, theme.MUTED, align=1)
        top.w -= date.w + ui.px(10)
        ui.line(game.label.title, top, 15, bold=True)
        ui.line(game.label.details, words.take(19), 12.5, theme.MUTED)
        button = Rect(card.right + ui.px(6), row.y, ui.px(90), row.h)
        ui.button(button, "Discard", partial(self._discard, game))
