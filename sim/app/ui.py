"""A small widget kit. Screens draw themselves afresh each frame, and what they draw can be clicked.

Sizes are in points of a 1456×819 window; `px` turns them into pixels.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

import pygame
from pygame import Rect, Surface

from sim.app.mouse import is_second_click, notches
from sim.geometry.plane import Point
from sim.render import paint, theme
from sim.render.text import fitted, lettering, line_height, width_of, wrap
from sim.render.theme import Colour

Action = Callable[[], object]
Style = Literal["plain", "raised", "on", "main", "gold"]

DESIGNED_FOR = 1456, 819
TIGHTEST = 1180, 660
"""The fewest points that the panels fit into, which caps the interface scale."""


@dataclass(frozen=True)
class Hit:
    """A place that answers the mouse. One with `drag` follows it while the button is held."""

    rect: Rect
    name: str
    click: Action | None = None
    tip: str = ""
    drag: Callable[[Point], object] | None = None
    hover: object = None
    """Whatever the screen wants to know is under the pointer."""
    rapid: bool = False
    """Each of several quick clicks counts, as on a stepper. Otherwise a double click is one."""
    lifts: bool = False
    """Its click puts something into the hand, so dragging from it to the table does too."""


@dataclass
class _Scroll:
    offset: float = 0
    height: int = 0


@dataclass
class _Kept:
    rect: Rect
    picture: Surface
    stamp: object = None
    hits: list[Hit] = field(default_factory=list)
    wheels: list[tuple[Rect, _Scroll]] = field(default_factory=list)


class Ui:
    def __init__(self) -> None:
        self.surface = Surface((1, 1))
        self.scale = 1.0
        self.pointer: Point = (-1, -1)
        self.hits: list[Hit] = []
        self.held: Hit | None = None
        self._clicked: Hit | None = None
        self._scrolls: dict[str, _Scroll] = {}
        self._wheels: list[tuple[Rect, _Scroll]] = []
        self._kept: dict[str, _Kept] = {}
        self._touches = 0

    def begin(self, surface: Surface, magnify: float) -> None:
        def fit(points: tuple[int, int]) -> float:
            return min(surface.width / points[0], surface.height / points[1])

        self.surface = surface
        self.scale = max(0.3, min(fit(DESIGNED_FOR) * magnify, fit(TIGHTEST)))
        self.cover()

    def cover(self) -> None:
        """Put everything drawn so far out of the mouse's reach."""
        self.hits = []
        self._wheels = []

    def px(self, points: float) -> int:
        return round(points * self.scale)

    # The mouse

    def under(self, pixel: Point) -> Hit | None:
        return next((hit for hit in reversed(self.hits) if hit.rect.collidepoint(pixel)), None)

    def handle(self, event: pygame.Event) -> bool:
        """Whether a widget took the event."""
        if event.type != pygame.MOUSEMOTION:
            self._touches += 1
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
            self.held = self._pressed(event)
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION) and self.held:
            if self.held.drag:
                self.held.drag(self.pointer)
            return True
        if event.type == pygame.MOUSEBUTTONUP and event.button == 1 and self.held:
            hit = self.under(self.pointer)
            pressed = self.held
            self.held = None
            if hit and hit.click and hit.name == pressed.name:
                self.cover()  # What the click changes may leave the other buttons meaningless.
                self._clicked = hit
                hit.click()
            return True
        if event.type == pygame.MOUSEWHEEL:
            for rect, scroll in self._wheels:
                if rect.collidepoint(self.pointer):
                    scroll.offset -= notches(event) * self.px(48)
                    return True
        return False

    def _pressed(self, event: pygame.Event) -> Hit | None:
        """The rest of a double click must not reach what its first click brought up."""
        hit = self.under(self.pointer)
        first = self._clicked
        if not (first and is_second_click(event) and first.rect.collidepoint(self.pointer)):
            self._clicked = None
            return hit
        if hit and hit.rapid and first.rapid:
            return hit
        return Hit(first.rect, "")

    def hit(self, hit: Hit) -> bool:
        """Make a place answer the mouse, and say whether the pointer is on it."""
        rect = hit.rect.clip(self.surface.get_clip())
        self.hits.append(replace(hit, rect=rect))
        return rect.collidepoint(self.pointer)

    def draw_tip(self) -> None:
        if (hit := self.under(self.pointer)) and hit.tip and not self.held:
            below = hit.rect.centery < self.surface.height * 0.6
            at = hit.rect.centerx, hit.rect.bottom + 4 if below else hit.rect.top - 4
            title, *lines = hit.tip.split("\n")
            paint.label(self.surface, title, at, self.px(13), lines=lines, below=below)

    # Widgets

    def box(
        self, rect: Rect, colour: Colour = theme.CARD, radius: float = 8, edge: Colour | None = None
    ) -> None:
        paint.box(self.surface, rect, colour, self.px(radius), edge, max(1, self.px(1.6)))

    def line(
        self,
        words: str,
        rect: Rect,
        size: float = 14,
        colour: Colour = theme.TEXT,
        bold: bool = False,
        align: float = 0.0,
    ) -> Rect:
        """One line in the middle of a rectangle's height; `align` 0 is left and 1 is right."""
        sprite = lettering(*fitted(words, max(1, self.px(size)), rect.w, bold), colour, bold)
        at = rect.x + round((rect.w - sprite.width) * align), rect.centery - sprite.height // 2
        self.surface.blit(sprite, at)
        return Rect(at, sprite.size)

    def width(self, words: str, size: float = 14, bold: bool = False) -> int:
        return width_of(words, max(1, self.px(size)), bold)

    def button(
        self,
        rect: Rect,
        label: str,
        click: Action | None,
        style: Style = "plain",
        tip: str = "",
        size: float = 13,
        rapid: bool = False,
    ) -> None:
        """Greyed when it has no `click`."""
        over = self.hit(Hit(rect, label, click, tip, rapid=rapid)) and click is not None
        fill, ink = {
            "plain": (theme.CARD, theme.TEXT),
            "raised": (theme.HOVER, theme.TEXT),
            "on": (theme.MUTED, theme.INK),
            "main": (theme.CHALK, theme.INK),
            "gold": (theme.GOLD, theme.INK),
        }[style if click else "plain"]
        self.box(rect, theme.mix(fill, (255, 255, 255), 0.1) if over else fill, 6)
        inner = rect.inflate(-self.px(10), 0)
        self.line(label, inner, size, ink if click else theme.FAINT, style != "plain", 0.5)

    def keeping(
        self,
        key: str,
        rect: Rect,
        stamp: object,
        draw: Callable[["Ui", Rect], object],
        may_lag: bool = False,
    ) -> bool:
        """Draw a panel, or show it as it was while `stamp` holds and nothing has been touched.

        One that `may_lag` is left for the next frame, once. Says whether it was drawn afresh.
        """
        rect = rect.clip(self.surface.get_rect())
        kept = self._kept.get(key)
        pointer = self.pointer if self.held or rect.collidepoint(self.pointer) else None
        stamp = stamp, pointer, self.scale, self._touches
        if not kept or kept.rect != rect:
            kept = self._kept[key] = _Kept(rect, Surface(rect.size))
        elif kept.stamp == stamp or (may_lag and kept.stamp and not pointer):
            if kept.stamp != stamp:
                kept.stamp = None
                kept.hits = []
            self.surface.blit(kept.picture, rect)
            self.hits += kept.hits
            self._wheels += kept.wheels
            return False
        hits = len(self.hits)
        wheels = len(self._wheels)
        draw(self, rect)
        kept.picture.blit(self.surface, (0, 0), rect)
        kept.stamp = stamp
        kept.hits = self.hits[hits:]
        kept.wheels = self._wheels[wheels:]
        return True

    def column(self, rect: Rect) -> "Column":
        return Column(self, rect.x, rect.y, rect.w)

    @contextmanager
    def scrolling(self, key: str, rect: Rect) -> Iterator["Column"]:
        """A column that scrolls when it is too long, by the wheel or by its bar."""
        scroll = self._scrolls.setdefault(key, _Scroll())
        spare = max(0, scroll.height - rect.h)
        scroll.offset = min(spare, max(0, scroll.offset))
        outer = self.surface.get_clip()
        top = rect.y - round(scroll.offset)
        self.surface.set_clip(outer.clip(rect))
        column = Column(self, rect.x, top, rect.w)
        try:
            yield column
        finally:
            self.surface.set_clip(outer)
        scroll.height = column.y - top
        spare = max(0, scroll.height - rect.h)
        if scroll.offset > spare:  # It has shrunk, so a kept picture of it must not last.
            scroll.offset = spare
            self._touches = self._touches + 1
        if spare and rect.h > 0:
            self._wheels.append((rect, scroll))
            self._bar(key, Rect(rect.right + self.px(1), rect.y, self.px(9), rect.h), scroll, spare)

    def scroll_to_top(self, key: str) -> None:
        self._scrolls.pop(key, None)

    def _bar(self, key: str, track: Rect, scroll: _Scroll, spare: int) -> None:
        length = max(self.px(24), track.h * track.h // (track.h + spare))

        def slide(pixel: Point) -> None:
            scroll.offset = spare * (pixel[1] - track.y - length / 2) / max(1, track.h - length)

        over = self.hit(Hit(track, f"scroll {key}", drag=slide))
        top = track.y + (track.h - length) * scroll.offset / spare
        thumb = Rect(track.x + self.px(2), top, self.px(5), length)
        self.box(thumb, theme.MUTED if over else theme.FAINT, 3)


@dataclass
class Column:
    """Lays things out from the top down. One that is not `inked` only measures."""

    ui: Ui
    x: int
    y: int
    w: int
    inked: bool = True

    def take(self, points: float) -> Rect:
        rect = Rect(self.x, self.y, self.w, self.ui.px(points))
        self.y = rect.bottom
        return rect

    def text(
        self, words: str, size: float = 14, colour: Colour = theme.TEXT, bold: bool = False
    ) -> None:
        points = max(1, self.ui.px(size))
        clip = self.ui.surface.get_clip()
        for line in wrap(words, points, max(1, self.w), bold):
            if self.inked and clip.top - 2 * points < self.y < clip.bottom:
                self.ui.surface.blit(lettering(line, points, colour, bold), (self.x, self.y))
            self.y += line_height(points)

    def heading(self, words: str) -> None:
        self.take(12)
        self.text(words.upper(), 11, theme.MUTED, True)
        self.take(5)

    def cells(self, count: int, points: float, gap: float = 5) -> list[Rect]:
        """A row cut into equal parts."""
        row = self.take(points)
        space = self.ui.px(gap)
        step = (row.w + space) / count
        return [
            Rect(row.x + round(n * step), row.y, round(step) - space, row.h) for n in range(count)
        ]

    def card(
        self,
        fill: Callable[["Column"], object],
        edge: Colour | None = None,
        stripe: Colour | None = None,
        least: float = 0,
    ) -> Rect:
        """A box that is as tall as what `fill` puts in it."""
        ui = self.ui
        pad = self.ui.px(12)
        x, y, w = (
            self.x + pad + ui.px(3) * bool(stripe),
            self.y + ui.px(8),
            self.w - 2 * pad - ui.px(3),
        )
        measure = Column(ui, x, y, w, inked=False)
        fill(measure)
        rect = Rect(self.x, self.y, self.w, max(ui.px(least), measure.y + ui.px(9) - self.y))
        if self.inked:
            ui.box(rect, theme.CARD, 8, edge)
            if stripe:
                ui.box(Rect(rect.x, rect.y, ui.px(5), rect.h), stripe, 3)
            fill(Column(ui, x, y, w))
        self.y = rect.bottom
        return rect

    def choice(
        self,
        label: str,
        aside: str,
        click: Action | None,
        on: bool = False,
        hover: object = None,
        rapid: bool = False,
        size: float = 14,
        lifts: bool = False,
    ) -> None:
        """A wide button with a note at its right, or under it where both do not fit."""
        ui = self.ui
        inner = self.w - ui.px(24)
        beside = ui.width(label, size, True) + ui.width(aside, 12) + ui.px(10) <= inner

        def fill(column: Column) -> None:
            top = column.y
            column.text(label, size, theme.TEXT if click else theme.FAINT, bool(click))
            if aside and not beside:
                column.text(aside, 12, theme.MUTED)
            elif aside and column.inked:
                ui.line(aside, Rect(column.x, top, inner, column.y - top), 12, theme.MUTED, align=1)

        measure = Column(ui, self.x + ui.px(12), self.y + ui.px(5), inner, inked=False)
        fill(measure)
        rect = Rect(self.x, self.y, self.w, measure.y + ui.px(6) - self.y)
        if self.inked:
            hit = Hit(rect, label, click, hover=hover, rapid=rapid, lifts=lifts)
            over = ui.hit(hit) and click is not None
            ui.box(rect, theme.HOVER if over else theme.CARD, 6, theme.MUTED if on else None)
            fill(Column(ui, measure.x, self.y + ui.px(5), inner))
        self.y = rect.bottom + ui.px(size - 9)
