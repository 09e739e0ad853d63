"""The presenter's pointer, and arrows drawn by hand that fade."""

import math

import pygame
from pygame import Rect

from sim.geometry.plane import Point
from sim.render import paint, theme
from sim.render.pen import Pen

LASTS = 5.0
FADES = 1.5
"""Seconds for which an arrow stays, and over how many of the last it fades."""
RESTS = 3.0
"""Seconds after which a pointer that has not moved is put away."""
COLOUR = 255, 70, 190
"""Like nothing on the table."""
STEP = 0.5


class Pointing:
    """It works in inches, so an arrow stays on its spot in any view."""

    def __init__(self) -> None:
        self.arrows: list[tuple[list[Point], float]] = []
        """Each with the time at which it was let go."""
        self._drawing: list[Point] = []
        self._at: Point = (0, 0)
        self._clock = 0.0
        self._moved = -RESTS

    def point(self, at: Point) -> None:
        self._at, self._moved = at, self._clock
        if self._drawing and math.dist(self._drawing[-1], at) > STEP:
            self._drawing.append(at)

    def press(self) -> None:
        self._drawing = [self._at]

    def release(self) -> None:
        if len(self._drawing) > 1:
            self.arrows.append(([*self._drawing, self._at], self._clock))
        self._drawing = []

    def handle(self, event: pygame.Event, at: Point) -> None:
        if hasattr(event, "pos"):
            self.point(at)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
            self.press()
        elif event.type == pygame.MOUSEBUTTONUP and event.button == 1:
            self.release()

    def update(self, seconds: float) -> None:
        self._clock += seconds
        self.arrows = [arrow for arrow in self.arrows if self._clock - arrow[1] < LASTS]

    def draw(self, pen: Pen) -> None:
        drawing = [([*self._drawing, self._at], self._clock)] if self._drawing else []
        for path, since in (*self.arrows, *drawing):
            pixels = pen.camera.pixels(path)
            width = 4 * pen.weight
            xs, ys = zip(*pixels, strict=True)
            area = Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
            area = area.inflate(width * 10, width * 10).clip(pen.camera.view)
            sheet = paint.clear(*area.size, COLOUR)
            shifted = [(x - area.x, y - area.y) for x, y in pixels]
            paint.arrow(sheet, shifted, COLOUR, width)
            for joint in shifted[:-1]:
                if math.dist(joint, shifted[-1]) > width * 3.6:
                    paint.disc(sheet, joint, width / 2, COLOUR)
            sheet.set_alpha(round(255 * min(1.0, (LASTS - self._clock + since) / FADES)))
            pen.surface.blit(sheet, area)
        if self._clock - self._moved < RESTS:
            pen.dot(self._at, theme.INK, 13, 5)
            pen.dot(self._at, COLOUR, 12, 3)
