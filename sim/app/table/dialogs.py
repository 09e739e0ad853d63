"""The help, and the result of a game."""

from collections.abc import Sequence
from functools import partial

import pygame

from sim.app.keyboard import Key, key_name, meaning
from sim.app.screen import Dialog, Host
from sim.app.table.scores import draw_scores
from sim.app.ui import Action, Column
from sim.engine.battle import Battle
from sim.engine.game import Game
from sim.engine.queries.display import Debrief, Standing
from sim.engine.rule import Scenario
from sim.engine.scoring import final_scores
from sim.engine.words import count
from sim.render import theme

HANDLING = (
    ("Drag a model", "Move it. Drop it on an enemy to charge or attack"),
    ("Click, click", "Select a model, then its target or its waypoints"),
    ("Drag a box", "Select several, to move together (or Shift+click)"),
    (
        "While dragging",
        "Type 4, or 4@90, then Enter. Arrows nudge. W adds a waypoint, Backspace removes it",
    ),
    ("Wheel, right-drag", "Zoom and pan"),
    ("Arrows", "Pan"),
    (f"{key_name(Key.LARGER)}, {key_name(Key.SMALLER)}", "Interface size"),
    (key_name(Key.FULL_SCREEN), "Full screen"),
)


def _halves(column: Column) -> tuple[Column, Column]:
    gap = column.ui.px(26)
    half = (column.w - gap) // 2
    left, right = (
        Column(column.ui, x, column.y, half, column.inked)
        for x in (column.x, column.x + half + gap)
    )
    return left, right


def _pair(column: Column, name: str, words: str, share: float = 0.3) -> None:
    indent = round(column.w * share)
    left = Column(column.ui, column.x, column.y, indent - column.ui.px(8), column.inked)
    right = Column(column.ui, column.x + indent, column.y, column.w - indent, column.inked)
    left.text(name, 13, bold=True)
    right.text(words, 13, theme.MUTED)
    column.y = max(left.y, right.y) + column.ui.px(2)


class Help(Dialog):
    width = 1180

    def __init__(self, window: Host, scenario: Scenario, keys: Sequence[tuple[str, str]]) -> None:
        super().__init__(window)
        self.title = scenario.name
        self._scenario = scenario
        self._keys = keys

    def handle(self, event: pygame.Event) -> None:
        if meaning(event) == Key.HELP:
            self.close()
        super().handle(event)

    def body(self, column: Column) -> None:
        rules, keys = _halves(column)
        rules.text(self._scenario.briefing, 14)
        for rule in (*self._scenario.rules, self._scenario.system):
            if paragraphs := [*getattr(rule, "summary", ()), *rule.clauses.values()]:
                rules.heading(rule.title)
            for paragraph in paragraphs:
                rules.text(paragraph, 13, theme.MUTED)
                rules.take(5)
        for name, words in (*HANDLING, *self._keys):
            _pair(keys, name, words)
        column.y = max(rules.y, keys.y)


class Outcome(Dialog):
    width = 1000

    def __init__(self, window: Host, game: Game, play_again: Action) -> None:
        super().__init__(window)
        self._battle = game.battle
        self._play_again = play_again
        result = self._battle.result
        scenario = self._battle.scenario
        assert result
        rounds = count(self._battle.clock.round, "round")
        self._text = f"{result.text} It took {rounds}, with seed {game.seed}."
        self.title = (
            "A draw" if result.winner is None else f"Victory: {scenario.side_name(result.winner)}"
        )
        self._sides = [_debrief(self._battle, side) for side in (0, 1)]
        self._scores = final_scores(self._battle)

    def buttons(self) -> Sequence[tuple[str, Action | None]]:
        return [
            ("Menu", self.window.show_menu),
            ("Play again", self._play_again),
            ("Look at the table", self.close),
        ]

    def body(self, column: Column) -> None:
        column.text(self._text, 15)
        column.take(12)
        if self._scores.rows:
            column.card(lambda card: draw_scores(card, self._battle.scenario, self._scores, 14))
            column.take(12)
        halves = _halves(column)
        for side, half in enumerate(halves):
            half.card(partial(self._draw_side, side), stripe=theme.side_colour(side))
        column.y = max(half.y for half in halves)

    def _draw_side(self, side: int, column: Column) -> None:
        standing, rows = self._sides[side]
        column.text(self._battle.scenario.side_name(side), 17, bold=True)
        column.text(self._battle.scenario.strength(side), 12, theme.MUTED)
        for line in standing:
            column.text(line, 13)
        column.take(8)
        for name, words in rows:
            _pair(column, name, words, 0.32)


def _debrief(battle: Battle, side: int) -> tuple[list[str], list[tuple[str, str]]]:
    return battle.gather(Standing(side, side)), battle.gather(Debrief(side))
