"""Where a real die is given: typed, clicked, or for a scatter die dragged round a clock."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
from pygame import Rect

from sim.app.field import Field
from sim.app.keyboard import Key, is_command, meaning, with_decimal_points
from sim.app.ui import Column, Hit, Ui
from sim.engine.decisions import Decision
from sim.engine.errors import Refused
from sim.engine.offers import Answer
from sim.engine.real_dice import Die, die_asked
from sim.engine.words import count, listed
from sim.geometry.plane import Point, bearing_to, heading
from sim.render import paint, theme
from sim.render.art.dice import die as die_face
from sim.render.text import lettering

_HOUR = re.compile(r"(\d{1,2})(?:[:.h]([0-5]\d)|(\.5|,5|½))?\s*(?:o['’ ]?\s?clock)?")
_DEGREES = re.compile(r"(\d{1,3}(?:\.\d+)?)\s*(?:°|º|d|deg|degrees)")


def read_dice(die: Die, text: str) -> list[float]:
    """The value of each die in what was typed. If any is impossible, none is taken."""
    text = text.strip().lower()
    if die.face == "scatter":
        return [_read_bearing(text)]
    if die.face == "pick":
        return [_read_pick(die, text)]
    words = text.replace(",", " ").split()
    if die.sides < 10 and text.isdecimal() and len(text) <= die.left:
        words = list(text)
    for word in words or [text]:
        if not (word.isdecimal() and 1 <= int(word) <= die.sides):
            raise Refused(f"A D{die.sides} cannot show {word}. Give 1 to {die.sides}.")
    if len(words) > die.left:
        raise Refused(f"That is {len(words)} dice. Give {count(die.left, 'die', 'dice')}.")
    return [int(word) for word in words]


def _read_bearing(text: str) -> float:
    if (hour := _HOUR.fullmatch(text)) and 1 <= int(hour[1]) <= 12:
        return (int(hour[1]) * 30 + int(hour[2] or 0) / 2 + 15 * bool(hour[3])) % 360
    if (degrees := _DEGREES.fullmatch(with_decimal_points(text))) and float(degrees[1]) <= 360:
        return float(degrees[1]) % 360
    raise Refused(f"{text} is not a direction. Give an hour from 1 to 12, as 2 or 2:30, or 75°.")


def numbers_of(die: Die) -> list[int]:
    """What to type for each candidate: its own number if all have one, else its place."""
    ends = [name.rpartition(" ")[2] for name in die.names]
    if all(end.isdecimal() for end in ends) and len(set(ends)) == len(ends):
        return [int(end) for end in ends]
    return list(range(1, die.sides + 1))


def _read_pick(die: Die, text: str) -> int:
    numbers = numbers_of(die)
    for place, (number, name) in enumerate(zip(numbers, die.names, strict=True), 1):
        if text in (str(number), name.lower()):
            return place
    raise Refused(f"{text} is not a choice here. Give {listed([str(n) for n in numbers], 'or')}.")


class DicePad:
    def __init__(
        self, asked: Callable[[], Decision[Any] | None], answer: Callable[[Answer], object]
    ):
        self._asked = asked
        self._answer = answer
        self._field = Field(longest=80, focused=True)
        self.problem = ""
        self.aim: float | None = None
        """The bearing of an arrow that is being dragged."""

    @property
    def die(self) -> Die | None:
        return die_asked(self._asked())

    def give(self, *values: float) -> None:
        self.problem = ""
        self.aim = None
        self._field.set("")
        for value in values:
            if die := self.die:
                self._answer(Answer(die.key, amount=value))

    def handle(self, event: pygame.Event) -> bool:
        """A digit starts the typing. Until then every key keeps its usual meaning."""
        if not (die := self.die):
            return False
        typing = bool(self._field.text)
        if event.type == pygame.TEXTINPUT and (typing or event.text[:1].isdecimal()):
            return self._field.handle(event)
        if event.type != pygame.KEYDOWN or is_command(event) or not typing:
            return False
        if meaning(event) == Key.ENTER:
            try:
                self.give(*read_dice(die, self._field.text))
            except Refused as refusal:
                self.problem = str(refusal)
                self._field.set("")
        elif meaning(event) == Key.ESCAPE:
            self._field.set("")
        else:
            self._field.handle(event)
        return True

    def draw(self, column: Column) -> None:
        decision = self._asked()
        die = self.die
        ui = column.ui
        if not decision or not die:
            return
        column.text(decision.prompt, 17, bold=True)
        column.take(6)
        hint = "Type it, then Enter" if die.left == 1 else "Type one or all, then Enter"
        if die.face == "scatter":
            hint = "An hour, as 2 or 2:30, then Enter"
            row = column.take(150)
            if column.inked:
                self._draw_clock(ui, row)
        elif die.face == "pick":
            hint = "Type its number, then Enter"
            self._draw_choices(column, die)
        elif die.sides <= 6:
            for value, cell in enumerate(column.cells(6, 46)[: die.sides], 1):
                if column.inked:
                    ui.hit(Hit(cell, f"die {value}", partial(self.give, value), rapid=True))
                    paint.centred(
                        ui.surface, die_face("die", 6, value, min(cell.size)), cell.center
                    )
        column.take(8)
        row = column.take(36)
        if column.inked:
            self._field.draw(ui, row, "typed die", hint)
        if self.problem:
            column.take(4)
            column.text(self.problem, 14, theme.DANGER)

    def _draw_choices(self, column: Column, die: Die) -> None:
        labels = [
            name if name.endswith(f" {number}") else f"{number} {name}"
            for number, name in zip(numbers_of(die), die.names, strict=True)
        ]
        for first in range(0, min(len(labels), 24), 3):
            for n, cell in enumerate(column.cells(3, 26, 4)[: len(labels) - first], first):
                if column.inked:
                    column.ui.button(cell, labels[n], partial(self.give, n + 1), "on")
            column.take(4)

    def _draw_clock(self, ui: Ui, row: Rect) -> None:
        x, y = row.center
        radius = row.h / 2

        def aim(pixel: Point) -> None:
            near = math.dist(pixel, (x, y)) < radius * 0.15
            self.aim = None if near else round(bearing_to((x, -y), (pixel[0], -pixel[1])), 1)

        def rim(bearing: float, share: float) -> Point:
            east, north = heading(bearing)
            return x + east * radius * share, y - north * radius * share

        ui.hit(Hit(row, "clock", self._give_arrow, drag=aim))
        paint.disc(ui.surface, (x, y), radius, theme.BACKDROP)
        for hour in range(1, 13):
            figure = lettering(str(hour), max(1, ui.px(13)), theme.TEXT)
            paint.centred(ui.surface, figure, rim(hour * 30, 0.82))
        if self.aim is None:
            for n, words in enumerate(("Drag the", "arrow")):
                at = x, y + ui.px(16 * n - 8)
                paint.centred(ui.surface, lettering(words, max(1, ui.px(12)), theme.MUTED), at)
        else:
            paint.arrow(ui.surface, [(x, y), rim(self.aim, 0.7)], theme.GOLD, ui.px(4))

    def _give_arrow(self) -> None:
        if self.aim is not None:
            self.give(self.aim)

    def update(self, ui: Ui) -> None:
        """An arrow that is dragged right off the clock still counts when it is let go."""
        if not ui.held:
            self._give_arrow()
