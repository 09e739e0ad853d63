"""Models and markers, true to their bases, and the badges that they wear."""

import math
from collections.abc import Callable
from functools import lru_cache

import pygame
from pygame import Surface

from sim.engine.queries.display import Glyph
from sim.geometry.bases import Base
from sim.geometry.plane import Point, Pose, along
from sim.render import paint, theme
from sim.render.text import fitted, lettering
from sim.render.theme import Colour

_FINE = 3
"""Sprites are drawn this many times too large, then shrunk."""


@lru_cache(maxsize=1500)
def token(
    base: Base,
    scale: float,
    facing: int,
    side: int | None,
    initial: str,
    leader: bool,
    fallen: bool,
) -> Surface:
    """The first side has a pale rim, the second a dark one, and the wild a broken one."""
    size = 2 * math.ceil(base.outline.radius * scale * 1.25 + 2)
    large, fine = paint.clear(size * _FINE, size * _FINE), scale * _FINE
    pose, half = Pose((0, 0), facing), min(base.width, base.depth) / 2

    def pixels(points: list[Point], shift: float = 0) -> list[Point]:
        middle = size * _FINE / 2 + shift * fine
        return [(middle + x * fine, middle - y * fine) for x, y in map(pose.place, points)]

    def inset(inches: float) -> list[Point]:
        across, down = 1 - 2 * inches / base.width, 1 - 2 * inches / base.depth
        return [(x * across, y * down) for x, y in base.outline.points]

    colour = theme.mix(theme.side_colour(side), (70, 70, 74), 0.55 * fallen)
    rim = min(0.11, half * (0.2 if base.shape != "square" else 0.13))
    pygame.draw.polygon(large, (0, 0, 0, 120), pixels(inset(0), half * 0.17))
    pygame.draw.polygon(large, theme.CHALK if side == 0 else (12, 22, 44), pixels(inset(0)))
    if side is None:
        corners = pixels(inset(rim / 2))
        for corner in corners[:: max(1, len(corners) // 10)]:
            pygame.draw.circle(large, theme.CHALK, corner, rim * fine * 0.6)
    pygame.draw.polygon(large, colour, pixels(inset(rim)))
    if leader:
        pygame.draw.polygon(
            large, theme.mix(colour, theme.INK, 0.62), pixels(inset(rim + half * 0.2))
        )
    if base.shape != "round":
        tip, wing = base.depth / 2 - rim, half * 0.36
        pygame.draw.polygon(
            large, theme.CHALK, pixels([(0, tip), (-wing, tip - wing), (wing, tip - wing)])
        )
    if initial and half * scale >= 4:
        room = round(half * fine * 1.4)
        letters, points = fitted(initial, round(min(half, 0.75) * fine * 1.12), room, True)
        sprite = lettering(letters, points, theme.MUTED if fallen else (255, 255, 255), True)
        paint.centred(large, sprite, (size * _FINE / 2, size * _FINE / 2))
    return pygame.transform.smoothscale(large, (size, size))


MarkerPainter = Callable[[Surface, float], None]
"""Given a clear square with the marker in its middle, and the marker's radius in pixels."""

MARKERS: dict[str, MarkerPainter] = {}
"""By kind. Any other is a plain counter."""


def _counter(surface: Surface, radius: float) -> None:
    middle = surface.get_rect().center
    pygame.draw.circle(surface, theme.INK, middle, radius)
    pygame.draw.circle(surface, theme.CHALK, middle, radius * 0.86)
    pygame.draw.polygon(
        surface, theme.INK, [along(middle, n * 90, radius * 0.55) for n in range(4)]
    )


@lru_cache(maxsize=128)
def marker(kind: str, radius: int) -> Surface:
    size = 2 * math.ceil(radius * 1.4 + 1)
    large = paint.clear(size * _FINE, size * _FINE)
    MARKERS.get(kind, _counter)(large, radius * _FINE)
    return pygame.transform.smoothscale(large, (size, size))


def _star(points: int, inner: float) -> list[Point]:
    return [along((0, 0), n * 180 / points, inner if n % 2 else 1) for n in range(2 * points)]


def _oval(width: float, height: float) -> list[Point]:
    return [(x * width, y * height) for x, y in _star(10, 1)]


_LILAC: Colour = 214, 190, 255
_GLYPHS: dict[Glyph, list[tuple[Colour, list[Point]]]] = {
    "down": [(theme.CHALK, [(-0.9, 0.55), (0.9, 0.55), (0, -0.9)])],
    "stars": [(_LILAC, _star(5, 0.45))],
    "flag": [
        (theme.CHALK, [(-0.65, -0.9), (-0.65, 0.9), (0.9, 0.4), (-0.35, -0.1), (-0.35, -0.9)])
    ],
    "eye": [(theme.GOOD, _oval(1, 0.55)), (theme.INK, _oval(0.36, 0.36))],
    "drop": [((120, 205, 235), [(0, 1), *(along((0, -0.3), n, 0.62) for n in range(60, 301, 30))])],
    "blood": [((232, 62, 62), [(0, 1), *(along((0, -0.3), n, 0.62) for n in range(60, 301, 30))])],
    "cross": [
        (_LILAC, [(-0.2, -1), (0.2, -1), (0.2, 1), (-0.2, 1)]),
        (_LILAC, [(-0.7, 0.15), (0.7, 0.15), (0.7, 0.55), (-0.7, 0.55)]),
    ],
    "tick": [
        (
            theme.MUTED,
            [(-0.9, 0), (-0.3, -0.75), (0.95, 0.55), (0.7, 0.8), (-0.28, -0.15), (-0.65, 0.25)],
        )
    ],
    "swords": [
        (theme.CHALK, [(-0.85 * s, -0.6), (-0.6 * s, -0.85), (0.85 * s, 0.6), (0.6 * s, 0.85)])
        for s in (1, -1)
    ],
    "flame": [
        (
            (255, 140, 60),
            [
                (0.1, 1),
                (0.7, -0.2),
                (0.4, -0.85),
                (-0.4, -0.85),
                (-0.7, -0.1),
                (-0.4, 0.45),
                (-0.2, 0.1),
            ],
        )
    ],
    "skull": [
        (theme.CHALK, _oval(0.85, 0.85)),
        *((theme.INK, [(x + side, y) for x, y in _oval(0.24, 0.28)]) for side in (-0.36, 0.36)),
    ],
    "ring": [(theme.CHALK, _oval(0.85, 0.85)), (theme.INK, _oval(0.48, 0.48))],
    "bolt": [
        (_LILAC, [(0.4, 1), (-0.65, -0.15), (-0.05, -0.15), (-0.4, -1), (0.65, 0.2), (0.05, 0.2)])
    ],
}


@lru_cache(maxsize=256)
def badge(glyph: Glyph, radius: int, count: int = 1) -> Surface:
    """A state's sign on a dark disc, with its count where that is over 1."""
    r = radius * _FINE
    large = paint.clear(r * (3.4 if count > 1 else 2), 2 * r)
    pygame.draw.rect(large, theme.INK, large.get_rect(), border_radius=r)
    for colour, points in _GLYPHS[glyph]:
        pygame.draw.polygon(
            large, colour, [(r + x * r * 0.72, r - y * r * 0.72) for x, y in points]
        )
    if count > 1:
        paint.centred(large, lettering(str(count), round(r * 1.6), theme.TEXT, True), (r * 2.35, r))
    return pygame.transform.smoothscale(large, (large.width // _FINE, large.height // _FINE))
