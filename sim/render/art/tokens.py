"""Markers, and the signs that stand for states and for a regiment's command."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal

import pygame
from pygame import Surface

from sim.engine.queries.display import Glyph
from sim.geometry.plane import Point, along
from sim.render import paint, theme
from sim.render.art import stock
from sim.render.text import lettering
from sim.render.theme import Colour

_FINE = 3
"""Sprites are drawn this many times too large, then shrunk."""

MarkerPainter = Callable[[Surface, float], None]
"""Given a clear square with the marker in its middle, and the marker's radius in pixels."""


def _counter(surface: Surface, radius: float) -> None:
    middle = surface.get_rect().center
    pygame.draw.aacircle(surface, theme.INK, middle, radius)
    pygame.draw.aacircle(surface, theme.CHALK, middle, radius * 0.86)
    paint.polygon(surface, [along(middle, n * 90, radius * 0.55) for n in range(4)], theme.INK)


def _baked(name: str, surface: Surface, radius: float) -> None:
    picture = stock.picture(name, radius)
    sprite = paint.zoomed(picture.surface, radius / picture.unit)
    paint.centred(surface, sprite, surface.get_rect().center)


def _blast(surface: Surface, radius: float) -> None:
    middle = surface.get_rect().center
    pygame.draw.circle(surface, (*theme.DANGER, 80), middle, radius)
    pygame.draw.aacircle(surface, theme.DANGER, middle, radius, max(1, round(radius / 30)))
    pygame.draw.aacircle(surface, theme.DANGER, middle, radius / 14)


MARKERS: dict[str, MarkerPainter] = {
    "blast": _blast,
    "vortex": _blast,
    **{kind: partial(_baked, kind) for kind in ("relic", "objective", "treasure")},
}
"""By kind. Any other is a plain counter."""


@lru_cache(maxsize=24)
def marker(kind: str, radius: int) -> Surface:
    size = 2 * math.ceil(radius * 1.4 + 1)
    sprite = paint.clear(size, size)
    MARKERS.get(kind, _counter)(sprite, radius)
    return sprite


def _star(points: int, inner: float) -> list[Point]:
    return [along((0, 0), n * 180 / points, inner if n % 2 else 1) for n in range(2 * points)]


def _oval(width: float, height: float) -> list[Point]:
    return [(x * width, y * height) for x, y in _star(10, 1)]


_LILAC: Colour = 214, 190, 255
Sign = Literal[Glyph, "leader", "roof"]
_GLYPHS: dict[Sign, list[tuple[Colour, list[Point]]]] = {
    "leader": [(theme.CHALK, [(x * 1.15, y * 1.15) for x, y in _star(5, 0.45)])],
    "roof": [
        (theme.MUTED, [(-0.85, 0.6), (0.85, 0.6), (0.85, 0.25), (-0.85, 0.25)]),
        (theme.CHALK, [(-0.6, 0), (0.6, 0), (0, -0.85)]),
    ],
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
            theme.CHALK,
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
def badge(glyph: Sign, radius: int, count: int = 1) -> Surface:
    """A state's sign on a dark disc. A count of over 1 is written on the sign."""
    r = radius * _FINE
    large = paint.clear(2 * r, 2 * r)
    pygame.draw.circle(large, theme.INK, (r, r), r)
    if count > 1:
        pygame.draw.circle(large, theme.mix(_GLYPHS[glyph][0][0], theme.INK, 0.5), (r, r), r * 0.9)
    for colour, points in _GLYPHS[glyph]:
        shade = theme.mix(colour, theme.INK, 0.2 * (count > 1))
        pygame.draw.polygon(large, shade, [(r + x * r * 0.8, r - y * r * 0.8) for x, y in points])
    if count > 1:
        paint.centred(
            large, lettering(str(count), round(r * 1.4), (255, 255, 255), True), (r, r * 1.1)
        )
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))


def height_badge(inches: float, radius: int) -> Surface:
    """How high a model stands, on a dark disc."""
    disc = paint.clear(2 * radius, 2 * radius)
    pygame.draw.aacircle(disc, theme.INK, (radius, radius), radius - 1)
    words = lettering(f"{inches:g}", round(radius * 1.5), theme.GOOD, True)
    narrow = pygame.transform.smoothscale(words, (min(words.width, radius * 1.7), words.height))
    paint.centred(disc, narrow, (radius, radius))
    return disc
