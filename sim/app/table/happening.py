"""The card of what has just happened: its dice, its scores and its reasons."""

from functools import partial
from itertools import takewhile

from pygame import Rect

from sim.app.table.scores import draw_scores
from sim.app.table.session import Session
from sim.app.ui import Column, Ui
from sim.engine.chronicle import roll_lines
from sim.engine.dice import chance
from sim.engine.events import Event
from sim.engine.parts import Clock
from sim.render import theme
from sim.render.art.dice import die
from sim.render.captions import roll_label

TUMBLE = 0.12
"""The share of an animation for which the dice are still rolling."""
MOST_ROLLS = 24
LEAST = 150
"""The card's height in points, so that the log below seldom moves."""


class Happening:
    def __init__(self, session: Session) -> None:
        self.session = session

    def stamp(self) -> object:
        """What, besides a new event, changes the card: tumbling dice, and the gold edge."""
        event = self.session.playback.latest()
        time = self.session.playback.time
        tumble = int(time * 40) if event and event.dice and time < TUMBLE else None
        return tumble, event and self._is_acting(event)

    def draw(self, ui: Ui, room: Rect) -> int:
        """A card that is taller than its room scrolls. Gives the height that it took."""
        event = self.session.playback.latest()
        if not event:
            return 0
        fill = partial(self._draw_event, event)
        wanted = Column(ui, room.x, 0, room.w, inked=False).card(fill, least=LEAST).h
        with ui.scrolling("happening", room.move_to(h=min(room.h, wanted))) as column:
            column.card(fill, theme.GOLD if self._is_acting(event) else None, least=LEAST)
        return min(room.h, wanted)

    def _is_acting(self, event: Event) -> bool:
        return bool(event.headline) and not (
            self.session.decision and not self.session.playback.animation
        )

    def _draw_event(self, event: Event, column: Column) -> None:
        headline = event.headline
        battle = self.session.playback.shown
        if headline:
            column.text(
                headline.rule, 12, theme.GOLD if self._is_acting(event) else theme.MUTED, True
            )
            column.text(headline.title, 21, bold=True)
        else:
            whose = [] if event.side is None else [battle.scenario.side_name(event.side)]
            since = takewhile(lambda later: later is not event, reversed(battle.events))
            past = any(isinstance(c.after, Clock) for later in since for c in later.changes)
            column.text(
                " · ".join(filter(None, ["" if past else battle.clock.phase, *whose])) or "Now",
                12,
                theme.MUTED,
                True,
            )
            column.text(event.text, 15, bold=True)
        self._draw_dice(column, event)
        column.take(4)
        if headline:
            column.text(headline.story or event.text, 14)
        if event.scores:
            draw_scores(column, battle.scenario, event.scores)
        rolls = roll_lines(battle.scenario, event.dice)
        for line in dict.fromkeys(f"{title}: {why}" for title, _, why in rolls if why):
            column.text(line, 12, theme.MUTED)
        if event.because:
            column.text(" ".join(event.because), 12.5)
        if why := self.session.reason_for(event):
            column.text(f"Why: {why}", 12, theme.MUTED)

    def _draw_dice(self, column: Column, event: Event) -> None:
        ui = column.ui
        time = self.session.playback.time
        number = sum(len(roll.values) for roll in event.dice)
        size = ui.px(44 if number <= 4 else 30 if number <= 12 else 18)
        x = column.x
        pitch = size + max(2, size // 9)
        row = size + ui.px(24)
        column.y += row if event.dice else 0
        for roll in event.dice[:MOST_ROLLS]:
            caption = roll_label(self.session.playback.shown.scenario, event.dice, roll)
            width = min(
                column.w, max(len(roll.values) * pitch, min(ui.width(caption, 11.5), ui.px(150)))
            )
            if x + width > column.x + column.w and x > column.x:
                x = column.x
                column.y = column.y + row
            step = min(pitch, (width - size) / max(1, len(roll.values) - 1))
            left = x + max(0, (width - len(roll.values) * pitch) // 2)
            for n, value in enumerate(roll.values if column.inked else ()):
                dull = n in roll.ignored or (roll.need is not None and value < roll.need)
                if time < TUMBLE:
                    value = (
                        int(chance(n, x, int(time * 40)) * min(roll.sides, 12))
                        * (30 if roll.face == "scatter" else 1)
                        + 1
                    )
                    dull = False
                ui.surface.blit(
                    die(roll.face, roll.sides, round(value), size, dull),
                    (left + n * step, column.y - row + ui.px(6)),
                )
            if column.inked:
                ui.line(
                    caption,
                    Rect(x, column.y - ui.px(17), width, ui.px(17)),
                    11.5,
                    theme.MUTED,
                    align=0.5,
                )
            x += width + ui.px(14)
