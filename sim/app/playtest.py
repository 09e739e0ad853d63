"""The lab in the window: games are played in other processes, and findings fill in as they end."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from sim.app.file_list import FileList
from sim.app.keyboard import Key, meaning
from sim.app.lab import saving
from sim.app.lab.results import Results
from sim.app.lab.runner import Runner
from sim.app.lab.tabs import Tab, tabs_for
from sim.app.screen import Dialog, Host, Message, Question
from sim.app.table.screen import TableScreen
from sim.app.ui import Action, Column
from sim.app.worker import Worker
from sim.engine.errors import BadInput
from sim.engine.game import Game
from sim.engine.rule import Scenario
from sim.engine.study import is_study
from sim.files.carrying_over import original, write_changed
from sim.files.drafts import Draft
from sim.files.writing import check_writable, file_stem
from sim.lab.balance import Balance
from sim.lab.experiment import MOST_GAMES, Experiment, Terms
from sim.lab.played import Fixture, packed, unpacked
from sim.lab.playtest import SURE_WITHIN, Playtest
from sim.render import theme

MORE_GAMES = 100
REFRESH = 0.5
"""The least seconds between one working-out of the findings and the next."""
BODY = 630
"""Its least height, so that the buttons stay put as it fills in."""


def open_playtest(
    window: Host,
    scenario: Scenario,
    games: int = SURE_WITHIN,
    name: str = "",
    settings: Sequence[str] = (),
    draft: Draft | None = None,
) -> None:
    """Start one over the screen that is showing. The scenario comes from `name` or `draft`."""
    if is_study(scenario):
        raise BadInput("A terrain study has no winner to test for. Give it a system and forces.")
    draft = draft or (original(name) if name else Draft(""))
    window.tell(PlaytestDialog(window, scenario, games, Terms(name=name, settings=settings), draft))


class PlaytestDialog(Dialog):
    width = 1300
    frames_a_second = 20  # The rest of the processor is for the games.

    def __init__(
        self, window: Host, scenario: Scenario, games: int, terms: Terms, draft: Draft
    ) -> None:
        super().__init__(window)
        self.title = f"Playtest: {scenario.name}"
        self._scenario = scenario
        self._terms = terms
        self._draft = draft
        self._tabs = tabs_for(scenario, games)
        self.tab = self._tabs[0]
        self._runner = Runner()
        self._writer = Worker()
        self._writing: tuple[str, Future[Path]] | None = None
        self._saved: Experiment | None = None
        self._until_refresh = 0.0
        self._start()

    @property
    def running(self) -> bool:
        return self._runner.test is not None

    @property
    def resting(self) -> bool:
        return not self.running and not self._writing

    def _start(self) -> None:
        tab = self.tab
        typed = tab.form.typed if tab.form else ()
        test = tab.make(replace(self._terms, swap=tab.swap), typed, tab.games)
        tab.results = Results(test, partial(self._watch, test))
        self._runner.start(test)
        self.window.ui.scroll_to_top(type(self).__name__)

    def _clear(self) -> None:
        if self.tab.results and self.tab.results.test is self._runner.test:
            self._runner.stop()
        self.tab.results = None

    def _toggle_swap(self) -> None:
        self._clear()
        self.tab.swap = not self.tab.swap
        if self.tab is self._tabs[0]:
            self._start()

    def _play_more(self, test: Playtest) -> None:
        test.play_more(MORE_GAMES)
        self._runner.start(test)

    def _search_longer(self) -> None:
        """It starts afresh, since a search's intervals rest on a number of games fixed first."""
        self.tab.games = min(2 * self.tab.games, MOST_GAMES)
        self._start()

    def update(self, seconds: float) -> None:
        self._runner.update()
        self._until_refresh -= seconds
        results = self.tab.results
        if results and results.stale and (self._until_refresh <= 0 or not self.running):
            began = time.perf_counter()
            results.refresh()
            self._until_refresh = max(REFRESH, 10 * (time.perf_counter() - began))
        if self._writing and self._writing[1].done():
            what, written = self._writing
            self._writing = None
            if problem := written.exception():
                raise BadInput(f"The {what.lower()} was not written. {problem}")
            words = f"Open {written.result()} in a browser."
            self.window.tell(Message(self.window, f"{what} saved", words))

    def handle(self, event: pygame.Event) -> None:
        tab = self.tab
        if not tab.results and tab.form and tab.form.handle(event):
            return
        if not tab.results and meaning(event) == Key.ENTER:
            self._start()
        else:
            super().handle(event)

    # Leaving

    @property
    def _balanced(self) -> Scenario | None:
        """The scenario that Balance has found to be fair."""
        results = self._tabs[-1].results
        test = results.test if results else None
        if isinstance(test, Balance) and test.confirming and test.found:
            return test.confirming.scenario
        return None

    def _dropping_balance(self, then: Action) -> None:
        """Minutes of work are not thrown away without a question."""
        results = self._tabs[-1].results
        if not (self._balanced and results and results.test is not self._saved):
            then()
            return
        ways = [("Discard it", then), ("Save scenario", self._save_scenario)]
        words = "Balance has found a fair version of this scenario, and it has not been saved."
        self.window.tell(Question(self.window, "Save the fair scenario?", words, ways))

    def _shut(self) -> None:
        self._runner.stop()
        self._writer.stop()
        super().close()

    def close(self) -> None:
        self._dropping_balance(self._shut)

    def _watch(self, test: Experiment, fixture: Fixture) -> None:
        def watch() -> None:
            self._shut()
            text, _, players = test.orders(fixture)
            game = Game.start(unpacked(text), fixture.seed)
            self.window.show(TableScreen(self.window, game, players))

        self._dropping_balance(watch)

    # Saving

    def _ask_where(self, what: str, ending: str, write: Callable[[Path], object]) -> None:
        def checked(path: Path) -> None:
            saving.check_name(path, what, Path(ending).suffix)
            check_writable(path)
            write(path)

        name = f"{file_stem(self._scenario.name, 'scenario')}-{ending}"
        self.window.tell(FileList(self.window, f"Save the {what}", checked, name))

    def _save_report(self, test: Experiment) -> None:
        def write(path: Path) -> None:
            self._writing = "Report", self._writer.submit(saving.write_report, path, test)

        self._ask_where("report", "playtest.html", write)

    def _save_sheet(self) -> None:
        """Of the variant on show, with its verdict."""
        found = self.tab.results and self.tab.results.found
        scenario = found.scenario if found else self._scenario
        verdict = found.verdict.text if found and found.games else ""

        def write(path: Path) -> None:
            job = self._writer.submit(saving.write_sheet, path, packed(scenario), verdict)
            self._writing = "Sheet", job

        self._ask_where("sheet", "sheet.html", write)

    def _save_scenario(self) -> None:
        scenario = self._balanced
        results = self._tabs[-1].results
        assert scenario and results

        def write(path: Path) -> None:
            write_changed(path, scenario, self._draft)
            self._saved = results.test
            self.window.preferences.remember(path)
            words = f"It is in {path}, and has a card on the menu."
            self.window.tell(Message(self.window, "Scenario saved", words))

        self._ask_where("scenario", "balanced.toml", write)

    # Drawing

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        if self._writing:
            return [(f"Writing the {self._writing[0].lower()}", None)]
        if not self.tab.results:
            return [("Close", self.close), ("Start", self._start)]
        test = self.tab.results.test
        playing = test is self._runner.test
        buttons: list[tuple[str, Action | None]] = []
        if self.tab.form:
            buttons.append(("Another key", partial(self._changing, self._clear)))
        if playing:
            buttons.append(("Stop", self._runner.stop))
        elif not test.finished:
            buttons.append(("Go on", partial(self._runner.start, test)))
        elif isinstance(test, Playtest):
            buttons.append((f"Play {MORE_GAMES} more", partial(self._play_more, test)))
        else:
            buttons.append(("Twice the games", partial(self._changing, self._search_longer)))
        at_rest = test.played and not playing
        buttons.append(("Save report", partial(self._save_report, test) if at_rest else None))
        buttons.append(("Save sheet", None if playing else self._save_sheet))
        if isinstance(test, Balance):
            buttons.append(("Save scenario", self._save_scenario if self._balanced else None))
        return [*buttons, ("Close", self.close)]

    def _changing(self, change: Action) -> None:
        """Something that throws the present tab's results away."""
        if self.tab is self._tabs[-1]:
            self._dropping_balance(change)
        else:
            change()

    def body(self, column: Column) -> None:
        top = column.y
        self._draw_tabs(column)
        column.take(10)
        if results := self.tab.results:
            self._draw_progress(column, results.test)
            results.draw(column)
        else:
            column.text(self.tab.about, 15)
            if self.tab.form:
                self.tab.form.draw(column)
        column.y = max(column.y, top + column.ui.px(BODY))

    def _draw_tabs(self, column: Column) -> None:
        *cells, _, _, last = column.cells(len(self._tabs) + 3, 32)
        if not column.inked:
            return
        for cell, tab in zip(cells, self._tabs, strict=True):
            column.ui.button(
                cell, tab.title, partial(self._show, tab), "on" if tab is self.tab else "plain"
            )
        toggle = None if self._scenario.placed else partial(self._changing, self._toggle_swap)
        label = f"Both seats: {'on' if self.tab.swap else 'off'}"
        column.ui.button(last, label, toggle, tip="Play each seed from both seats, and start again")

    def _show(self, tab: Tab) -> None:
        self.tab = tab
        self._until_refresh = 0

    def _draw_progress(self, column: Column, test: Experiment) -> None:
        ui = column.ui
        track = column.take(6)
        if column.inked:
            ui.box(track, theme.RULE, 3)
            done = track.w if test.finished else round(track.w * test.played / test.planned)
            ui.box(Rect(track.x, track.y, max(done, track.h), track.h), theme.CHALK, 3)
        column.take(6)
        words = f"{test.played} games between quick players."
        if not test.finished:
            doing = test.doing if test is self._runner.test else "Stopped"
            words = f"{doing}: {test.played} of at most {test.planned} games between quick players."
        column.text(words, 13, theme.MUTED)
