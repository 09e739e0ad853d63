"""Choosing what to vary: keys that suit the scenario, and fields for typing any other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial

import pygame
from pygame import Rect

from sim.app.field import Field
from sim.app.ui import Column, Hit
from sim.engine.rule import Rule, Scenario
from sim.engine.words import capital
from sim.files.rosters import bundled_rosters
from sim.files.values import slug
from sim.lab.dials import spelt
from sim.render import theme

ACROSS = 3
MOST_ROSTERS = 4


@dataclass(frozen=True)
class Suggestion:
    title: str
    about: str
    rows: Sequence[tuple[str, str]]
    """Each key, with its values or its range."""


def to_vary(scenario: Scenario) -> Iterator[Suggestion]:
    rosters = ",".join(list(bundled_rosters(scenario.system))[:MOST_ROSTERS])
    both = [(f"forces.{seat}.roster", rosters) for seat in (1, 2)]
    yield Suggestion("Match-ups", "Each bundled roster against each", both)
    for side, force in enumerate(scenario.forces):
        key = f"forces.{side + 1}"
        size = len(force.models)
        sizes = f"{size},{size + -(-size // 8)},{size + 2 * -(-size // 8)}"
        yield Suggestion(f"{force.name}: size", scenario.strength(side), [(f"{key}.size", sizes)])
        step = _head_start_step(scenario)
        starts = [(f"{key}.head-start", f"0,{step},{2 * step}")]
        yield Suggestion(f"{force.name}: head start", "Points before the game begins", starts)
        if not scenario.forces[1 - side].first:
            first = [(f"{key}.first", "false,true")]
            yield Suggestion(f"{force.name}: first turn", "Rolled for, or given", first)
    for rule in (*scenario.rules, scenario.system):
        for title, about, key, value, low, high in _numbers(rule):
            values = ",".join(dict.fromkeys(map(spelt, (value, low, high))))
            yield Suggestion(title, about, [(key, values)])


def to_balance(scenario: Scenario) -> Iterator[Suggestion]:
    yield Suggestion("The weaker force's size", "More of its rank and file", [])
    most = 6 * _head_start_step(scenario)
    for side, force in enumerate(scenario.forces):
        starts = [(f"forces.{side + 1}.head-start", f"0..{most}")]
        yield Suggestion(f"{force.name}: head start", "Points before the game begins", starts)
    for rule in (*scenario.rules, scenario.system):
        for title, about, key, _, low, high in _numbers(rule):
            yield Suggestion(title, about, [(key, f"{spelt(low)}..{spelt(high)}")])


def _head_start_step(scenario: Scenario) -> int:
    """A game that asks for a wide lead counts in large numbers."""
    return max(2, getattr(scenario.system, "margin", 0))


def _numbers(rule: Rule) -> Iterator[tuple[str, str, str, float, float, float]]:
    """Each numeric option's title, words, key and value, and a lower and a higher value."""
    for option in fields(rule):
        value = getattr(rule, option.name)
        if type(value) not in (int, float):
            continue
        least = option.metadata.get("least")
        most = option.metadata.get("most")
        low = value // 2 if value >= 1 else value / 2
        high = 2 * value or 2
        low = low if least is None else max(low, least)
        high = high if most is None else min(high, most)
        name = slug(option.name)
        title = f"{capital(rule.title)}: {name.replace('-', ' ')}"
        yield title, option.metadata.get("about", ""), f"rules.{rule.id}.{name}", value, low, high


class KeyForm:
    def __init__(self, suggestions: Sequence[Suggestion], rows: int, example: str) -> None:
        self._suggestions = suggestions
        self._example = example
        self._rows = [(Field(), Field()) for _ in range(rows)]
        self._fields = [field for row in self._rows for field in row]
        self._fill(suggestions[0])

    @property
    def typed(self) -> list[str]:
        """As `--vary` takes them."""
        return [
            f"{key.text}={values.text}" for key, values in self._rows if key.text or values.text
        ]

    def _fill(self, suggestion: Suggestion) -> None:
        texts = [text for row in suggestion.rows for text in row]
        for n, field in enumerate(self._fields):
            field.set(texts[n] if n < len(texts) else "")
            field.focused = False

    def _focus(self, chosen: Field) -> None:
        for field in self._fields:
            field.focused = field is chosen

    def handle(self, event: pygame.Event) -> bool:
        return any(field.handle(event) for field in self._fields)

    def draw(self, column: Column) -> None:
        ui = column.ui
        for n, row in enumerate(self._rows):
            column.take(6)
            hints = ("A second key, for a grid" if n else "Any key that --set takes"), self._example
            names = f"key {n + 1}", f"values {n + 1}"
            for field, cell, name, hint in zip(row, column.cells(2, 34), names, hints, strict=True):
                if column.inked:
                    field.draw(ui, cell, name, hint)
                    ui.hit(Hit(cell, name, partial(self._focus, field)))
        column.heading("Or pick one")
        for first in range(0, len(self._suggestions), ACROSS):
            cells = column.cells(ACROSS, 46)
            column.take(5)
            for cell, suggestion in zip(cells, self._suggestions[first:], strict=False):
                if column.inked:
                    self._draw_suggestion(column, cell, suggestion)

    def _draw_suggestion(self, column: Column, cell: Rect, suggestion: Suggestion) -> None:
        ui = column.ui
        keys = [key.text for key, _ in self._rows if key.text]
        chosen = keys == [key for key, _ in suggestion.rows]
        over = ui.hit(Hit(cell, suggestion.title, partial(self._fill, suggestion)))
        ui.box(cell, theme.HOVER if over else theme.CARD, 6, theme.MUTED if chosen else None)
        words = ui.column(cell.inflate(-ui.px(20), -ui.px(8)))
        ui.line(suggestion.title, words.take(20), 13.5, bold=True)
        ui.line(suggestion.about, words.take(17), 12, theme.MUTED)
