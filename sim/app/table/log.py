"""The right panel: the card of what has just happened, and the log, turn by turn."""

from collections.abc import Sequence
from functools import lru_cache, partial

import pygame
from pygame import Rect, Surface

from sim.app.table.happening import Happening
from sim.app.table.pointed import PointedCard
from sim.app.table.session import Session
from sim.app.table.tally import Tally
from sim.app.ui import Column, Hit, Ui
from sim.engine.chronicle import Chapter, Chronicle, banner, fallen, roll_lines
from sim.engine.events import Event
from sim.engine.words import count
from sim.render import paint, theme
from sim.render.text import lettering, line_height, width_of, wrap
from sim.render.theme import Colour

LOG, KEYS, TALLY = TABS = "Log", "Key events", "Dice tally"
CARD_SHARE = 0.65
"""The most of the panel that the card may take."""
OPEN = 2
"""This many of the latest turns start unfolded."""
FRESH = 4
"""This many of the latest lines are bright."""
HEADING = 26
USUAL_LINE = 36
"""Heights in points. What lies below the panel is only counted, for the scroll bar."""


class Log:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.tab = LOG
        self.card_height = 0
        """From the top of the panel to the foot of the card."""
        self.happening = Happening(session)
        self._tally = Tally()
        self._chronicle = Chronicle(session.game.battle.scenario)
        self._unfolded: dict[int, bool] = {}
        """The turns that the person has opened or shut, by where each starts."""

    def draw(self, ui: Ui, rect: Rect, pointed: PointedCard) -> None:
        ui.box(rect, theme.PANEL)
        inner = rect.inflate(-ui.px(22), -ui.px(22))
        column = ui.column(inner)
        column.y += self.happening.draw(ui, inner.move_to(h=round(inner.h * CARD_SHARE)))
        self.card_height = column.y - rect.y
        column.y = pointed.place(rect, self.card_height).bottom
        column.take(10)
        row = column.take(22)
        if row.bottom > inner.bottom:
            return
        widths = [ui.width(tab.upper(), 11, True) + 2 for tab in TABS]
        gap = min(ui.px(14), (row.w - sum(widths)) / 2)
        for n, tab in enumerate(TABS):
            cell = Rect(row.x + sum(widths[:n]) + n * gap, row.y, widths[n], row.h)
            ui.hit(Hit(cell, tab, partial(setattr, self, "tab", tab)))
            ui.line(tab.upper(), cell, 11, theme.TEXT if self.tab == tab else theme.FAINT, True)
        top = column.y + ui.px(3)
        with ui.scrolling("log", Rect(inner.x, top, inner.w, max(0, inner.bottom - top))) as rows:
            if self.tab == TALLY:
                self._tally.draw(rows, self.session.playback.shown)
            else:
                self._draw_chapters(rows)

    def _draw_chapters(self, column: Column) -> None:
        """The latest comes first."""
        chapters = self._chronicle.chapters(self.session.playback.shown.events)
        if self.tab == KEYS:
            chapters = [chapter for chapter in chapters if chapter.keys]
            if not chapters:
                column.take(8)
                column.text("No one has fallen, broken or scored yet.", 13, theme.MUTED)
        for age, chapter in enumerate(reversed(chapters)):
            unfolded = self._unfolded.get(chapter.start, age < OPEN or self.tab == KEYS)
            self._draw_heading(column, chapter, unfolded)
            if unfolded:
                lines = chapter.keys if self.tab == KEYS else chapter.events
                self._draw_lines(column, chapter, lines, 0 if age else FRESH)

    def _draw_heading(self, column: Column, chapter: Chapter, unfolded: bool) -> None:
        ui = column.ui
        row = column.take(HEADING).inflate(0, -ui.px(4))
        if not row.colliderect(ui.surface.get_clip()):
            return
        fold = partial(self._unfolded.__setitem__, chapter.start, not unfolded)
        over = ui.hit(Hit(row, f"log turn {chapter.title}", fold, rapid=True))
        ui.box(row, theme.HOVER if over else theme.CARD, 5)
        corners = ((-1, -0.6), (1, -0.6), (0, 1)) if unfolded else ((-0.6, -1), (-0.6, 1), (1, 0))
        x = row.x + ui.px(10)
        y = row.centery
        size = ui.px(4)
        arrow = [(x + size * dx, y + size * dy) for dx, dy in corners]
        paint.polygon(ui.surface, arrow, theme.MUTED)
        room = Rect(row.x + ui.px(20), row.y, row.w - ui.px(27), row.h)
        ink = theme.TEXT if chapter.side is None else theme.side_colour(chapter.side)
        title = ui.line(chapter.title, room, 12, ink, True)
        aside = "" if unfolded or not chapter.keys else count(len(chapter.keys), "key event")
        if title.w + ui.width(aside, 11) + ui.px(8) <= room.w:
            ui.line(aside, room, 11, theme.MUTED, align=1)

    def _draw_lines(
        self, column: Column, chapter: Chapter, lines: Sequence[int], fresh: int
    ) -> None:
        ui = column.ui
        battle = self.session.playback.shown
        for age, index in enumerate(reversed(lines)):
            if column.y > ui.surface.get_clip().bottom:
                column.y += (len(lines) - age) * ui.px(USUAL_LINE)
                return
            event = battle.events[index]
            key = index in chapter.keys
            why = self.session.reason_for(event)
            words = event.text.removesuffix(".") + (f" ({why})" if why else "")
            because = " ".join(event.because)
            if title := key and banner(battle.scenario, event):
                words, because = title, f"{words}. {because}".rstrip()
            sprite = _line(
                words,
                because,
                event.rolls,
                key_colour(event) if key else dot_colour(event),
                theme.TEXT if age < fresh or key else theme.MUTED,
                key,
                column.w,
                ui.scale,
            )
            row = Rect((column.x, column.y), sprite.size)
            ui.surface.blit(sprite, row)
            tip = self._rolls_in_full(event) if row.collidepoint(ui.pointer) else ""
            if ui.hit(Hit(row, "log line", partial(self.session.review, index + 1), tip)):
                ui.surface.fill((12, 13, 15), row.clip(ui.surface.get_clip()), pygame.BLEND_RGB_ADD)
            column.y += sprite.height

    def _rolls_in_full(self, event: Event) -> str:
        rolls = roll_lines(self.session.playback.shown.scenario, event.dice)
        lines = [f"{title} [{dice}] {why}".rstrip() for title, dice, why in rolls]
        return "\n".join(["The dice", *lines]) if lines else ""


def dot_colour(event: Event) -> Colour:
    """Of the side that acts, or gold for the scenario's own rules."""
    if event.headline:
        return theme.GOLD
    return theme.FAINT if event.side is None else theme.side_colour(event.side)


def key_colour(event: Event) -> Colour:
    """Of the side that an event is about: the one that loses a model, if any does."""
    side = next((model.side for model in fallen(event)), event.side)
    return theme.FAINT if side is None else theme.side_colour(side)


@lru_cache(maxsize=200)
def _line(
    text: str,
    because: str,
    rolls: str,
    dot: Colour,
    ink: Colour,
    key: bool,
    width: int,
    scale: float,
) -> Surface:
    """One entry, with its reasons beneath, and its dice at the right if they are few."""
    points, small, indent, pad = (max(1, round(n * scale)) for n in (13, 11.5, 18, 5.5))
    dice = lettering(rolls if width_of(rolls, small) < width / 5 else "", small, theme.MUTED)
    lines = wrap(text, points, max(1, width - indent - dice.width - 2 * pad), key)
    reasons = wrap(because, small, max(1, width - indent - pad)) if because else []
    pitch = line_height(points)
    small_pitch = line_height(small)
    sprite = Surface((max(1, width), len(lines) * pitch + len(reasons) * small_pitch + 2 * pad))
    sprite.fill(theme.PANEL)
    if key:
        box = sprite.get_rect().inflate(0, -2)
        paint.box(sprite, box, theme.mix(theme.PANEL, dot, 0.16), round(5 * scale), dot, 1)
        paint.diamond(sprite, (9 * scale, pad + pitch / 2), 4.5 * scale, dot)
    else:
        sprite.fill(theme.CARD, (pad, sprite.height - 1, width, 1))
        paint.disc(sprite, (9 * scale, pad + pitch / 2), 3.2 * scale, dot)
    sprite.blit(dice, (width - dice.width - pad, pad + (pitch - dice.height) // 2))
    for n, line in enumerate(lines):
        sprite.blit(lettering(line, points, ink, key), (indent, pad + n * pitch))
    for n, line in enumerate(reasons):
        at = indent, pad + len(lines) * pitch + n * small_pitch
        sprite.blit(lettering(line, small, theme.MUTED), at)
    return sprite
