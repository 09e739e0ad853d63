"""Captions that the back of a room can read: what happened, its dice, and why."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pygame import Rect, Surface

from sim.engine.battle import Battle
from sim.engine.dice import Rolled
from sim.engine.events import Event
from sim.engine.rule import Scenario
from sim.render import theme
from sim.render.caption_dice import STYLES, SetRoll, Style, draw_dice, fitted_dice, set_dice
from sim.render.highlights import own_clauses
from sim.render.text import lettering, wrap
from sim.render.theme import Colour

LINES_HIGH = 25
"""No caption's type is smaller than the screen's height over this."""
BAND = 3
"""A caption this many times wider than it is high has its dice beside its words."""


@dataclass(frozen=True)
class Caption:
    heading: str = ""
    title: str = ""
    story: str = ""
    why: str = ""
    dice: tuple[Rolled, ...] = ()
    colour: Colour = theme.MUTED
    """Of the heading."""


@dataclass(frozen=True)
class Line:
    words: str
    points: int
    colour: Colour
    bold: bool
    top: int

    @property
    def bottom(self) -> int:
        return self.top + pitch(self.points)


def when(battle: Battle) -> str:
    clock = battle.clock
    if not clock.round:
        return "Setting up"
    return f"{battle.scenario.system.round_word} {clock.round}"


def caption_of(battle: Battle, event: Event, why: str | None = None) -> Caption:
    """`battle` stands just after the event. Without a `why`, a rule that acts is quoted."""
    scenario = battle.scenario
    side = event.side
    if why is None:
        clauses = own_clauses(scenario) if event.headline else {}
        why = next((clauses[id] for id in event.rules if id in clauses), "")
    if card := event.headline:
        return Caption(card.rule, card.title, card.story or event.text, why, event.dice, theme.GOLD)
    if event.kind == "set-up":
        return Caption("", scenario.name, scenario.briefing)
    if event.kind == "result":
        title = "A draw" if side is None else f"Victory: {scenario.side_name(side)}"
        return Caption(scenario.name, title, event.text, why)
    if acting := [
        rule for rule in scenario.rules if not rule.clauses.keys().isdisjoint(event.rules)
    ]:
        return Caption(acting[0].title, "", event.text, why, event.dice, theme.GOLD)
    if side is None:
        return Caption(when(battle), "", event.text, why, event.dice)
    heading = f"{when(battle)} · {scenario.side_name(side)}"
    return Caption(heading, "", event.text, why, event.dice, side_ink(side))


def roll_label(scenario: Scenario, rolls: Sequence[Rolled], roll: Rolled) -> str:
    """What a roll was for; in a roll-off, whose it was."""
    if roll.face == "scatter":
        return str(roll)
    if roll.side is not None and any(r.label == roll.label and r.side != roll.side for r in rolls):
        return scenario.side_name(roll.side)
    return f"{roll.label} {roll.need}+" if roll.need else roll.label


def side_ink(side: int | None) -> Colour:
    return theme.mix(theme.side_colour(side), theme.CHALK, 0.3)


def type_size(height: int) -> int:
    return math.ceil(height / LINES_HIGH)


def pitch(points: int) -> int:
    return round(points * 1.25)


def lay_out(
    caption: Caption, size: tuple[int, int], points: int
) -> tuple[list[Line], list[SetRoll]]:
    """A caption's lines and dice. To fit, it says less: no type shrinks, and no die goes."""
    width, height = size
    if caption.dice and width > BAND * height:
        words = round(width * 0.62)
        lines, _ = lay_out(replace(caption, dice=()), (words, height), points)
        room = Rect(words + points, 0, width - words - points, height)
        return lines, fitted_dice(caption.dice, caption.title, room, points)

    for shorter, style in _shortenings(caption):
        lines, dice = _set(shorter, width, points, style)
        if bottom_of(lines, dice) <= height and all(each.area.right <= width for each in dice):
            return lines, dice
    lines, _ = _set(replace(shorter, dice=()), width, points, style)
    kept = [line for line in lines if line.bottom <= height * (0.5 if caption.dice else 1)]
    if kept and kept != lines:
        kept[-1] = replace(kept[-1], words=f"{kept[-1].words.rpartition(' ')[0]}…")
    top = bottom_of(kept, [])
    return kept, fitted_dice(caption.dice, caption.title, Rect(0, top, width, height - top), points)


def bottom_of(lines: Sequence[Line], dice: Sequence[SetRoll]) -> int:
    return max([0, *(line.bottom for line in lines), *(each.area.bottom for each in dice)])


def _shortenings(caption: Caption) -> Iterator[tuple[Caption, Style]]:
    """The dice are drawn smaller before a sentence goes, and lose their labels last of all."""

    def briefer(words: str) -> Iterator[str]:
        sentences = re.split(r"(?<=[.!?])\s+", words)
        return (" ".join(sentences[:n]) for n in range(len(sentences), 0, -1))

    *labelled, bare = STYLES
    for why in (*briefer(caption.why), ""):
        for story in briefer(caption.story):
            for style in labelled:
                yield replace(caption, why=why, story=story), style
    yield replace(caption, why="", story=story), bare
    yield replace(caption, heading="", why="", story=story), bare


def _set(
    caption: Caption, width: int, points: int, style: Style
) -> tuple[list[Line], list[SetRoll]]:
    lines: list[Line] = []
    y = 0

    def add(words: str, size: int, colour: Colour, bold: bool, gap: float) -> None:
        nonlocal y
        for row in wrap(words, size, width, bold) if words else ():
            lines.append(Line(row, size, colour, bold, y))
            y += pitch(size)
        y += round(points * gap) if words else 0

    add(caption.heading, points, caption.colour, False, 0.15)
    add(caption.title, round(points * 1.35), theme.TEXT, True, 0.4)
    room = Rect(0, y + points // 5, width, 0)
    if dice := set_dice(caption.dice, caption.title, room, points, style):
        y = bottom_of([], dice) + points // 3
    add(caption.story, points, theme.TEXT, not caption.title, 0.6)
    add(caption.why, points, theme.mix(theme.MUTED, theme.TEXT, 0.3), False, 0)
    return lines, dice


def draw_caption(surface: Surface, rect: Rect, caption: Caption, points: int) -> int:
    """Returns the height that it took."""
    lines, dice = lay_out(caption, rect.size, points)
    for line in lines:
        sprite = lettering(line.words, line.points, line.colour, line.bold)
        surface.blit(
            sprite, (rect.x, rect.y + line.top - (sprite.height - pitch(line.points)) // 2)
        )
    draw_dice(surface, rect.topleft, dice, points)
    return bottom_of(lines, dice)
