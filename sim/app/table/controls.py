"""The state of the table screen, and all that its panels and keys can do to it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import get_args

from pygame import Rect

from sim.app.file_list import FileList
from sim.app.keyboard import Key, key_name
from sim.app.preferences import TerrainPace
from sim.app.screen import Host, Screen
from sim.app.table.dialogs import Help, Outcome
from sim.app.table.foresight import Forecaster, Hint
from sim.app.table.hand import Hand
from sim.app.table.session import Session
from sim.app.table.threats import ThreatMap
from sim.app.table.tools import Tool
from sim.app.ui import Action
from sim.engine.game import Game
from sim.engine.history import History
from sim.engine.offers import Answer
from sim.files.opening import new_seed
from sim.files.saves import SUFFIX, write_save
from sim.files.writing import file_stem
from sim.players.computer import HUMAN
from sim.render import theme
from sim.render.camera import Camera

SPEEDS = 0.5, 1.0, 2.0, 4.0, 8.0
TAP = 0.5
"""Seconds within which one press of Space follows from the last."""


class Controls(Screen):
    """It knows no panel, so each panel can import it. `TableScreen` adds those, and the mouse."""

    def __init__(self, window: Host, game: Game, players: Sequence[str]) -> None:
        super().__init__(window)
        self.session = Session(game, players, window.preferences)
        self.hand = Hand(self.session)
        self.hint = Hint(self.hand)
        self.forecaster = Forecaster(self.hand)
        self.threats = ThreatMap(self.hand)
        self.hand.warn = self.threats.warnings
        self.camera = Camera.fitting(game.battle.scenario.table, Rect(0, 0, 100, 100))
        self.tool: Tool | None = None
        self.ranges = False
        self.trails = False
        self.wide = False
        """The log is hidden."""
        self.projected = False
        """The window itself shows the projector view."""
        self.key_help: list[tuple[str, str]] = []
        """Each key's name, and what it does."""
        self.toast = ("", theme.TEXT, 0.0)
        self._refused_at = 0
        self._saved: History | None = None
        """The game as the person last saved it."""
        self._hurrying_for = 0.0
        """Seconds for which Space still means hurry, and so passes no question."""

    def say(self, words: str, refused: bool = False) -> None:
        self.toast = words, theme.DANGER if refused else theme.TEXT, 2.5 + len(words) / 25
        self._refused_at = self.session.answered

    def prompt(self) -> tuple[str, str, int | None]:
        """Who is to act, what they can do, and the side that it concerns."""
        session = self.session
        scenario = self.hand.battle.scenario
        if self.tool:
            return "Esc puts the tool away", self.tool.help, None
        if session.reviewing:
            words = f"Play shows it again from here. {key_name(Key.REDO)} undoes playing on."
            return "Looking back", words, None
        if self.hand.free:
            title = "Terrain study" if session.study else "Referee: the game waits"
            return title, "Drag anything. Q and E turn it.", None
        if decision := session.decision:
            you = session.players.count(HUMAN) == 1
            title = (
                "Your decision" if you else f"{scenario.side_name(decision.side)}: your decision"
            )
            return title, decision.prompt, decision.side
        if result := self.hand.battle.result:
            return "The game is over", result.text, result.winner
        side = self.hand.battle.clock.side
        if session.watching_terrain:
            return "The terrain's turn", "", None
        if (asked := session.game.pending) and session.thinking and not session.playback.busy:
            return f"{scenario.side_name(asked.side)}: thinking", "", asked.side
        return ("" if side is None else f"{scenario.side_name(side)}: their turn"), "", side

    def next_action(self) -> tuple[str, Action | None]:
        session = self.session
        if session.reviewing and session.paused:
            return "Play on from here", session.play_on_from_here
        if session.refereeing and not session.study:
            return "Back to the game", self.toggle_referee
        if decision := session.decision:
            if passing := decision.passing:
                return passing.label, partial(session.answer, Answer(passing.key))
            return "", None
        if session.finished:
            return "See the result", self._show_result
        if session.waiting or session.paused:
            return (
                "Next section" if session.watching_terrain or session.study else "Next",
                session.go_on,
            )
        return "Hurry", session.go_on

    def go_on(self) -> None:
        """Tapping Space to hurry the show must not run on and end the player's own phase."""
        deciding = bool(self.session.decision) and not self.session.refereeing
        too_soon = deciding and self._hurrying_for > 0
        action = self.next_action()[1]
        if too_soon or action == self.session.go_on:
            self._hurrying_for = TAP
        if action and not too_soon:
            self.hand.cancel()
            action()

    def cancel(self) -> None:
        if self.tool:
            self.tool = None
        elif self.hint.wanted:
            self.hint.dismiss()
        elif self.hand.questioner.question:
            self.hand.questioner.dismiss()
        elif self.session.handing_over.sides or (self.session.errand and not self.session.decision):
            self.session.take_over()
        elif self.hand.aiming:
            self.hand.aiming = ""
        elif self.hand.selection:
            self.hand.select()
        elif self.session.reviewing:
            self.session.back_to_now()
        elif self.projected:
            self.projected = False
        else:
            self.session.refereeing = False

    def use(self, kind: type[Tool]) -> None:
        self.hand.cancel()
        self.tool = None if isinstance(self.tool, kind) else kind(self.hand)

    def toggle_referee(self) -> None:
        self.tool, self.session.refereeing = None, not self.session.refereeing
        self.session.skip()

    def toggle_pause(self) -> None:
        self.session.paused = not self.session.paused

    def change_speed(self, by: int, wrap: bool = False) -> None:
        preferences = self.window.preferences
        index = sum(speed < preferences.speed for speed in SPEEDS) + by
        preferences.speed = SPEEDS[
            index % len(SPEEDS) if wrap else min(len(SPEEDS) - 1, max(0, index))
        ]

    def change_pace(self) -> None:
        preferences = self.window.preferences
        paces = get_args(TerrainPace)
        preferences.terrain_pace = paces[(paces.index(preferences.terrain_pace) + 1) % len(paces)]

    def fit(self) -> None:
        self.camera = Camera.fitting(self.camera.table, self.camera.view)

    def zoom(self, factor: float) -> None:
        view = self.camera.view
        pointer = self.window.ui.pointer
        self.camera = self.camera.zoomed(
            factor, pointer if view.collidepoint(pointer) else view.center
        )

    def pan(self, right: float, down: float) -> None:
        self.camera = self.camera.panned(right, down)

    def help(self) -> None:
        self.window.tell(Help(self.window, self.hand.battle.scenario, self.key_help))

    def browse(self) -> None:
        self.window.tell(FileList(self.window, "Open a save or a scenario", self.window.open_file))

    def save_as(self) -> None:
        def save(path: Path) -> None:
            write_save(path, self.session.game, self.session.players)
            self._saved = self.session.game.history
            self.say(f"Saved as {path.name}, in {path.parent}")

        battle = self.session.game.battle
        stem = file_stem(battle.scenario.name, "battle")
        name = f"{stem}-{self.session.game.seed}-round-{battle.clock.round}{SUFFIX}"
        self.window.tell(FileList(self.window, "Save the game", save, name))

    def edit_position(self) -> None:
        from sim.files.templates import from_position  # With the editor, and no sooner.

        self.window.edit(from_position(self.session.game, self.session.playback.cursor))

    def play_again(self) -> None:
        game = Game.start(self.hand.battle.scenario, new_seed())
        table = type(self)(self.window, game, self.session.players)
        table.returns_to = self.returns_to
        self.window.show(table)

    def _show_result(self) -> None:
        self.window.tell(Outcome(self.window, self.session.game, self.play_again))
